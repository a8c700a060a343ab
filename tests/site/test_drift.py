"""What must fail the build does, and a missing npm does not. Each case is a site of one page."""

import shutil

import pytest

from tests.site.building import CHECKOUT, build

pytestmark = pytest.mark.site

SOUND = """# A page

It is $x = {{ v:.2f }}$, as [a test](theorems.md#test_td0_rests_at_v_pi) shows.

```python live
import tdref
td = tdref.TD0(alpha=0.5, gamma=1)
td.update("A", 3, tdref.TERMINAL)
print(v := td.v["A"])
```

$$
{{ works("0.5 * 3", v) }}
$$

{{ source("tdref.TD0.update") }}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for part in "docs/tdref_site", "docs/assets", "tests/theorems":
        shutil.copytree(CHECKOUT / part, folder / part, ignore=shutil.ignore_patterns("pyodide"))
    shutil.copy(CHECKOUT / "docs" / "theorems.md", folder / "docs")
    shutil.copy(CHECKOUT / "mkdocs.yml", folder / "whole.yml")
    (folder / "mkdocs.yml").write_text("INHERIT: whole.yml\nnav: [index.md, theorems.md]\n")
    return folder


def build_without_npm(project, page):
    (project / "docs" / "index.md").write_text(page, encoding="utf-8")
    return build(project, project / "site", PATH=str(project))


def test_without_npm_the_site_builds_and_says_what_is_missing(project):
    result = build_without_npm(project, SOUND + "\n{{ playground() }}\n")
    assert result.returncode == 0, result.stderr
    assert "Pyodide is missing (npm was not installed)" in result.stderr
    page = (project / "site" / "index.html").read_text(encoding="utf-8")
    assert page.count("without Pyodide, because npm was not installed") == 2
    assert "<mn>1.50</mn>" in page


@pytest.mark.parametrize(
    ("sound", "broken", "complaint"),
    [
        ("test_td0_rests_at_v_pi", "test_gone", "does not contain an anchor '#test_gone'"),
        ("0.5 * 3", "0.5 * 4", "but the library gives 1.5"),
        ("TD0.update", "TD0.gone", "has no attribute 'gone'"),
        ("alpha=0.5", "alpha=5", "alpha must be in"),
        ("$x =", r"$\alhpa =", "alhpa"),
        ("\n\n$$\n{{ w", "\n\nSo\n$$\n{{ w", "would be shown raw"),
    ],
)
def test_a_page_that_has_drifted_fails_the_build(project, sound, broken, complaint):
    result = build_without_npm(project, SOUND.replace(sound, broken))
    assert result.returncode != 0
    assert complaint in result.stderr
