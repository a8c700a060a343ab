"""From the text of a track file, as people save it, to a clean grid."""

import re
import textwrap
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

WALL, ROAD, START, FINISH = "W", ".", "S", "F"
MAX_CELLS = 25_000

_MEANINGS = {"w": WALL, "#": WALL, "s": START, "f": FINISH}
_SIZE_LINE = re.compile(r" *([0-9]{1,9}) *[,x×] *([0-9]{1,9}) *", re.IGNORECASE)
_ADVICE = "give the size as rows,columns on the first line, or draw the road with '.'"


class _Line(NamedTuple):
    number: int
    text: str


_Margins = tuple[list[_Line], list[_Line]]  # above the drawing, and below it


class _Size(NamedTuple):
    line: int
    rows: int
    columns: int

    def mismatch(self, finding: str) -> ValueError:
        return ValueError(
            f"line {self.line} gives the size as {self.rows} rows of {self.columns} columns, "
            f"but {finding}"
        )


def read_grid(text: str) -> tuple[str, ...]:
    """The rows that `text` draws, in the symbols WALL, ROAD, START and FINISH."""
    size, lines = _split_off_size(_numbered_lines(text))
    drawn = [index for index, line in enumerate(lines) if line.text.strip()]
    if not drawn:
        raise ValueError("the track is empty")
    first, end = drawn[0], drawn[-1] + 1
    above, grid, below = lines[:first], lines[first:end], lines[end:]
    _check_area(len(grid), max(len(line.text.rstrip()) for line in grid))

    if _spaces_are_road(grid):
        grid = _with_spaces_as_road(above, grid, below, size)
    else:
        grid = _without_margins(grid)
        _check_one_road_symbol(grid)
    _check_rectangle(grid, size)
    _check_area(len(grid), len(grid[0].text))
    return tuple("".join(_meaning(symbol) for symbol in line.text) for line in grid)


def _meaning(symbol: str) -> str:
    return _MEANINGS.get(symbol.lower(), ROAD)


def _is_explained(symbol: str) -> bool:
    return symbol.lower() in _MEANINGS


def _spaces_are_road(grid: list[_Line]) -> bool:
    return all(_is_explained(symbol) for line in grid for symbol in line.text.replace(" ", ""))


def _numbered_lines(text: str) -> list[_Line]:
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    if not lines[-1]:
        lines.pop()
    return [_Line(number, re.sub(r"\s", " ", line)) for number, line in enumerate(lines, 1)]


def _split_off_size(lines: list[_Line]) -> tuple[_Size | None, list[_Line]]:
    first = next((line for line in lines if line.text.strip()), None)
    if first is None or not (match := _SIZE_LINE.fullmatch(first.text)):
        return None, lines
    size = _Size(first.number, int(match[1]), int(match[2]))
    _check_area(size.rows, size.columns)
    return size, lines[first.number :]


def _without_margins(grid: list[_Line]) -> list[_Line]:
    texts = textwrap.dedent("\n".join(line.text.rstrip() for line in grid)).split("\n")
    return [_Line(line.number, text) for line, text in zip(grid, texts, strict=True)]


def _with_spaces_as_road(
    above: list[_Line], grid: list[_Line], below: list[_Line], size: _Size | None
) -> list[_Line]:
    """Tell the spaces that are road from those that only surround the drawing."""
    if size is None:
        width = _width(above, grid, below)
        top, bottom = _open_margins(above, grid, below, width)
        for line in top + bottom:
            if len(line.text) not in (width, len(grid[0].text)):
                raise ValueError(f"line {line.number} may be a row of road or blank: {_ADVICE}")
        return [_cut_to(width, line) for line in top + grid + bottom]

    top, bottom = _margins(above, below, size.columns)
    if any(line.text.endswith(" ") for line in top + grid + bottom):
        return [_cut_to(size.columns, line) for line in _with_rows_of_road(top, grid, bottom, size)]
    # Many editors strip the spaces at the ends of lines; the size line says what was there.
    rows = _with_rows_of_road(above, grid, below, size)
    return [_Line(number, text.ljust(size.columns)) for number, text in rows]


def _cut_to(width: int, line: _Line) -> _Line:
    """The line without any spaces beyond `width`."""
    return _Line(line.number, line.text[:width] + line.text[width:].rstrip())


def _width(above: list[_Line], grid: list[_Line], below: list[_Line]) -> int:
    """The number of columns, where spaces are road and no line gives the size."""
    drawn = max(len(line.text.rstrip()) for line in grid)
    shortest = min(len(line.text) for line in grid)
    if shortest < drawn:
        # The rows are ragged: blame those that differ from most.
        return Counter(len(line.text) for line in grid).most_common(1)[0][0]
    last_column = "".join(line.text[drawn - 1] for line in grid)
    sealed = _is_barrier(last_column) and not any(_open_margins(above, grid, below, drawn))
    if shortest == drawn or sealed:
        return drawn
    for line in grid:
        if len(line.text) != shortest:
            raise ValueError(f"the spaces that end line {line.number} may be road: {_ADVICE}")
    return shortest


def _margins(above: list[_Line], below: list[_Line], width: int) -> _Margins:
    """The blank lines next to the drawing that hold enough spaces to be rows of road."""
    top, bottom = (
        list(takewhile(lambda line: len(line.text) >= width, outward))
        for outward in (above[::-1], below)
    )
    return top[::-1], bottom


def _open_margins(
    above: list[_Line], grid: list[_Line], below: list[_Line], width: int
) -> _Margins:
    """Those margins that a car could get to."""
    top, bottom = _margins(above, below, width)
    first, last = grid[0].text[:width], grid[-1].text[:width]
    return [] if _is_barrier(first) else top, [] if _is_barrier(last) else bottom


def _is_barrier(symbols: str) -> bool:
    """Whether no car gets past these cells, so that what lies beyond cannot matter."""
    return all(_meaning(symbol) in (WALL, FINISH) for symbol in symbols)


def _with_rows_of_road(
    top: list[_Line], grid: list[_Line], bottom: list[_Line], size: _Size
) -> list[_Line]:
    """Add as many of the blank lines around the drawing as the size line calls for."""
    missing = size.rows - len(grid)
    if missing <= 0:
        return grid
    if top and bottom and len(top) + len(bottom) > missing:
        raise size.mismatch("it is unclear which blank lines are rows of road: draw it with '.'")
    return top[-missing:] + grid + bottom[:missing]


def _check_area(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"the track is too large: {rows:,} × {columns:,} cells, and the limit is {MAX_CELLS:,}"
        )


def _check_one_road_symbol(grid: list[_Line]) -> None:
    unexplained = [
        (line.number, symbol) for line in grid for symbol in line.text if not _is_explained(symbol)
    ]
    road = Counter(symbol.lower() for _, symbol in unexplained).most_common(1)[0][0]
    for number, symbol in unexplained:
        if symbol.lower() != road:
            raise ValueError(
                f"line {number} has the symbol {symbol!r}, but the road is drawn with {road!r}: "
                "use W or # for wall, S for start, F for finish and one symbol for road"
            )


def _check_rectangle(grid: list[_Line], size: _Size | None) -> None:
    widths = Counter(len(line.text) for line in grid if line.text)
    width = widths.most_common(1)[0][0]
    usual = next(line for line in grid if len(line.text) == width)
    for line in grid:
        if len(line.text) != width:
            problem = f"has length {len(line.text)}" if line.text else "is blank"
            perhaps_stripped = not size and len(line.text) < width and _spaces_are_road(grid)
            hint = f"; if spaces were stripped from its end, {_ADVICE}" if perhaps_stripped else ""
            raise ValueError(
                f"ragged rows: line {line.number} {problem}, "
                f"but line {usual.number} has length {width}{hint}"
            )
    if size and (len(grid), width) != (size.rows, size.columns):
        raise size.mismatch(f"the grid has {len(grid)} rows of {width}")
