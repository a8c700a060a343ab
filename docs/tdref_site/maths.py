"""Turn the LaTeX that Arithmatex finds into MathML, so that a page needs no script to show it."""

import html
import re
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor
from math_core import LatexToMathML

CONVERTER = LatexToMathML(
    macros={"E": r"\mathbb{E}", "argmax": r"\operatorname*{argmax}"}, fancy_error=False
)
TAG = re.compile(r"\\tag\{(.+?)\}")
PRIMED = re.compile(r"<msup>(<mi>\w</mi>)<mo>′</mo></msup>")
UNRENDERED = re.compile(r"\$\$|\$[^$]*\\[a-zA-Z]")


def mathml(latex: str, *, display: bool) -> str:
    """Raises `math_core.LatexError` on a typo."""
    converted = CONVERTER.convert_with_local_state(latex, displaystyle=display)
    # The font's prime is already raised, and Chromium would raise a superscript once more.
    return PRIMED.sub(r"<mrow>\1<mi>′</mi></mrow>", converted)


def equation(latex: str) -> str:
    """A displayed equation, which a narrow screen may break wherever its source has a new line."""
    lines = TAG.sub("", latex).strip().splitlines()
    # Empty groups keep the space around an operator at either end of a line.
    padded = [re.sub(r"^(?=[-+=] |\\[a-z]+ )|$", "{}", line) for line in lines]
    pieces = "".join(mathml(line, display=True) for line in padded)
    tags = "".join(
        f'<span class="equation-number">({html.escape(tag)})</span>' for tag in TAG.findall(latex)
    )
    return f'<span class="equation-pieces">{pieces}</span>{tags}'


def refuse_unrendered(element: Element) -> None:
    if element.tag == "code":
        return
    for text in [element.text, *(child.tail for child in element)]:
        if text and UNRENDERED.search(text):
            raise ValueError(
                f"This maths would be shown raw. Put blank lines around $$, and no space just "
                f"inside a single $: {text!r}"
            )
    for child in element:
        refuse_unrendered(child)


class Maths(Treeprocessor):
    def run(self, root: Element) -> None:
        for element in root.iter():
            if element.get("class") == "arithmatex" and element.text:
                latex = html.unescape(element.text[len(r"\(") : -len(r"\)")])
                display = element.tag == "div"
                rendered = equation(latex) if display else mathml(latex, display=False)
                element.set("class", "equation" if display else "maths")
                # Punctuation goes inside the element, so that it cannot begin a line.
                tail = (element.tail or "").lstrip(",.:;?)")
                punctuation = (element.tail or "").removesuffix(tail)
                element.text, element.tail = self.md.htmlStash.store(rendered) + punctuation, tail
        refuse_unrendered(root)


class MathsExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.treeprocessors.register(Maths(md), "tdref-maths", 15)  # after inline patterns, at 20
