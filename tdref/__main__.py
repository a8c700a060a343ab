"""`python -m tdref`."""

import sys

from tdref.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
