"""Numbers, arithmetic and tables, written as a page shows them."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction

from tdref.arithmetic import Real


def number(value: Real, spec: str | None = None) -> str:
    """A fraction as a fraction, a float to at most four places, and a true minus sign."""
    if spec:
        text = format(value if isinstance(value, int) else float(value), spec)
    elif isinstance(value, float):
        text = f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")
    elif isinstance(value, int | Fraction):
        text = str(value)
    else:
        raise TypeError(f"A page can show a number or a string, not {value!r}")
    return text.replace("-", "−")


def works(arithmetic: str, value: Real) -> str:
    """LaTeX for `arithmetic = value`. The build fails unless the arithmetic gives that value."""
    by_hand = eval(arithmetic, {})
    if not math.isclose(by_hand, value, rel_tol=1e-12, abs_tol=1e-12):
        raise ValueError(f"{arithmetic} is {by_hand}, but the library gives {value}")
    shown = number(value).replace("−", "-")
    sign = "=" if math.isclose(Fraction(shown), value, abs_tol=1e-12) else r"\approx"
    latex = re.sub(r" \*\* (\d+)", r"^{\1}", arithmetic)
    latex = latex.replace("*", r"\times").replace("max", r"\max")
    return f"{latex}\n{sign} {shown}"


def table(header: Iterable[object], rows: Iterable[Iterable[Real | str]], spec: str = "") -> str:
    """A Markdown table, with `spec` as the format of its numbers."""
    titles = [str(title) for title in header]
    cells = [
        [cell if isinstance(cell, str) else number(cell, spec) for cell in row] for row in rows
    ]
    rule = [":--", *["--:"] * (len(titles) - 1)]
    return "\n".join(f"| {' | '.join(line)} |" for line in [titles, rule, *cells])
