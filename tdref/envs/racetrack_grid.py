"""A racetrack's grid of cells, and where track files are found."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from tdref.envs.racetrack_text import FINISH, ROAD, START, WALL, read_grid

Cell = tuple[int, int]

MAX_FILE_BYTES = 1_000_000
MAX_STARTS = 250


@dataclass(frozen=True)
class Track:
    """Equally long rows of `W` (wall), `.` (road), `S` (start) and `F` (finish)."""

    rows: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Track":
        """Read the text of a track file."""
        track = cls(read_grid(text))
        for symbol, meaning in (START, "start"), (FINISH, "finish"):
            if not track.cells(symbol):
                raise ValueError(f"the track has no {meaning}: mark at least one cell {symbol}")
        if (starts := len(track.cells(START))) > MAX_STARTS:
            raise ValueError(f"the track has {starts:,} start cells; the limit is {MAX_STARTS}")
        return track

    @classmethod
    def read(cls, path: Path) -> "Track":
        """Read a track file."""
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"the file is too large: the limit is {MAX_FILE_BYTES:,} bytes")
        return cls.parse(data.decode(json.detect_encoding(data), errors="surrogateescape"))

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def cells(self, symbols: str = ROAD + START) -> list[Cell]:
        """The cells with one of `symbols`, in reading order; by default, where a car can be."""
        return [
            (row, column)
            for row, line in enumerate(self.rows)
            for column, symbol in enumerate(line)
            if symbol in symbols
        ]

    def at(self, row: int, column: int) -> str:
        """The symbol of a cell. Outside the grid is wall."""
        inside = 0 <= row < self.height and 0 <= column < self.width
        return self.rows[row][column] if inside else WALL

    def leads_to_finish(self, moves: list[Cell]) -> bool:
        """Whether some chain of these one-cell moves joins a start to the finish."""
        frontier = self.cells(START)
        seen = set(frontier)
        for row, column in frontier:
            for down, right in moves:
                cell = row + down, column + right
                if self.at(*cell) == FINISH:
                    return True
                if self.at(*cell) == ROAD and cell not in seen:
                    seen.add(cell)
                    frontier.append(cell)
        return False


def shipped_tracks() -> dict[str, Path]:
    """The tracks that come with tdref, by name."""
    package = Path(__file__).resolve().parent.parent
    # A wheel holds them inside the package, a checkout beside it.
    folder = package / "tracks" if (package / "tracks").is_dir() else package.parent / "tracks"
    return {path.stem: path for path in sorted(folder.glob("*.txt"))}


def find_track(path_or_name: str | os.PathLike[str]) -> Path:
    """The file at this path or, if there is none, the shipped track of this name."""
    path, shipped = Path(path_or_name), shipped_tracks()
    name = str(path).removesuffix(".txt")
    if path.exists() and not path.is_dir():
        return path
    if name in shipped:
        return shipped[name]
    problem = "is a folder, not a track file" if path.is_dir() else "is not a file"
    raise FileNotFoundError(f"{path} {problem}; the shipped tracks are {', '.join(shipped)}")
