#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It needs tdref's wheel beside it.
set -euo pipefail
cd "$(dirname "$0")"

if ! python3 -c "import ensurepip" 2>/dev/null; then
    apt-get update
    apt-get install -y python3-venv
fi
python3 -m venv ../venv
# Add whatever else your students may import.
../venv/bin/python -m pip install ./tdref-*.whl pytest numpy
