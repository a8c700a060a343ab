"""The Python examples of the README and the manual run, in order, and their assertions hold."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/manual/oracle.md", "docs/manual/environments.md"]
)
def test_the_examples_run(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
    assert "assert" in code
    names = {"__name__": "example"}
    exec(compile(code, page, "exec"), names)
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()
