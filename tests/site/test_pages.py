"""Every page, in Chromium."""

import pytest

pytestmark = pytest.mark.site

PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("code, math, svg").forEach((element) => element.remove());
    return article.textContent;
}"""
TOO_WIDE = """() => [...document.querySelectorAll("html, .equation-pieces, .source code")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.textContent.slice(0, 80))"""


def test_every_page_loads_cleanly_and_fits_a_phone(tab, paths, requested):
    tab.set_viewport_size({"width": 375, "height": 700})
    assert len(paths) > 40
    faults = []
    for path in paths:
        tab.goto(path or ".")
        tab.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
        tab.evaluate("document.body.offsetHeight && document.fonts.ready")
        prose = tab.evaluate(PROSE)
        faults += [(path, raw) for raw in ("$", "\\(", "{{", "{:", "```", "](") if raw in prose]
        faults += [(path, wide) for wide in tab.evaluate(TOO_WIDE)]
    assert faults == []
    assert not [url for url in requested if "pyodide" in url], "Python must wait for a click"


def test_maths_is_typeset_in_its_own_font_without_scripts(chromium, address):
    tab = chromium.new_page(java_script_enabled=False)
    with tab.expect_response("**/stix-two-math.woff") as font:
        tab.goto(address + "notes/importance-sampling/")
    assert font.value.ok
    above, below = (part.bounding_box() for part in tab.locator("mfrac").first.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert "(5.3)" in tab.locator(".equation-number").all_inner_texts()
    tab.close()


def test_every_id_and_page_that_the_checker_cites_exists(site):
    from tdref.homework.catalogue import MISTAKES, WARNINGS

    listed = (site / "manual" / "mistakes" / "index.html").read_text(encoding="utf-8")
    for entry in [*MISTAKES.values(), *WARNINGS.values()]:
        assert f'id="{entry.id}"' in listed
        page = (site / entry.page.removesuffix(".md") / "index.html").read_text(encoding="utf-8")
        assert f"mistakes/#{entry.id}" in page or not entry.page.startswith("notes/")


def test_search_finds_a_note(tab):
    tab.goto(".")
    tab.get_by_role("textbox", name="Search").press_sequentially("afterstate")
    tab.locator(".md-search-result a[href*='notes/afterstates']").first.wait_for()
