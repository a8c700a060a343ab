"""The notes can be read from first to last. These tests need no build."""

import re

import pytest

from tests.site.building import CHECKOUT


def read(path):
    return (CHECKOUT / path).read_text(encoding="utf-8")


def prose(page):
    """Without code, maths, link targets, or the line that says where the page is in the book."""
    not_prose = r"```.*?```|\{\{ .*? \}\}|\$\$.*?\$\$|\]\(.*?\)|`.*?`|[^\n]*\n\{: \.reading \}"
    return " ".join(re.sub(not_prose, " ", read(f"docs/{page}"), flags=re.DOTALL).split())


NOTES = re.findall(r"- (notes/\S+\.md)", read("mkdocs.yml"))
GLOSSARY = re.findall(r"^\[(.+)\]\((.+)\)$", read("docs/glossary.md"), re.MULTILINE)
TEMPLATE = ["The rule", "By hand", "In the library", "Common mistakes", "Check yourself"]


def test_no_term_is_used_before_the_page_that_introduces_it():
    assert len(GLOSSARY) > 50
    pages = {page: prose(page).lower() for page in NOTES}
    for term, home in GLOSSARY:
        word = rf"(?<![\w-]){re.escape(term.lower())}"
        assert next(page for page in NOTES if re.search(word, pages[page])) == home, term
        bold = pages[home].split("**")[1::2]
        assert any(re.search(word, phrase) for phrase in bold), f"{term} is not in bold in {home}"


@pytest.mark.parametrize("page", NOTES)
def test_each_note_follows_the_template(page):
    headings = re.findall(r"^## (.+)", read(f"docs/{page}"), re.MULTILINE)
    assert [heading for heading in headings if heading != "The experiment"] == TEMPLATE


def test_all_fourteen_exercises_have_a_folded_solution():
    exercises = read("docs/exercises.md").split("\n## ")[1:]
    assert [text.partition("\n")[0] for text in exercises] == [
        f"Exercise 6.{number}" for number in range(1, 15)
    ]
    assert all('??? success "Solution"' in text for text in exercises)
