"""A track file as people save it gives the clean file's grid, or an error that names the cause."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdref.envs.racetrack import Racetrack
from tdref.envs.racetrack_grid import Track, shipped_tracks
from tests.racing.helper import BEND

ROWS = tuple(BEND.split())


def parsed(text):
    return Track.parse(text).rows


SAVED = {
    "no final newline": BEND.rstrip(),
    "lower case": BEND.lower(),
    "CRLF": BEND.replace("\n", "\r\n"),
    "CR": BEND.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + BEND,
    "blank lines": f"\n \n{BEND}\n\t\n\n",
    "trailing spaces": BEND.replace("\n", "  \n"),
    "trailing tab": BEND.replace("\n", "\t\n", 1),
    "hashes": BEND.replace("W", "#", 7),
    "size": "5,7\n" + BEND,
    "spaced size": "\n5, 7 \n\n" + BEND,
    "size with a cross": "5x7\n" + BEND,
}


@pytest.mark.parametrize("road", [".", " ", "\u00a0", "0", ",", "r", "·", "ß"])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_each_way_of_saving_works_with_each_road_symbol(text, road):
    assert parsed(text.replace(".", road)) == ROWS


def test_a_road_letter_may_change_case():
    assert parsed("SrRF") == ("S..F",)


def test_an_indented_track_is_moved_to_the_margin():
    assert parsed("".join(f"    {row}\n" for row in ROWS)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows(tmp_path, encoding):
    path = tmp_path / "my track.txt"
    path.write_bytes(BEND.replace(".", "·").replace("\n", "\r\n").encode(encoding))
    assert Racetrack.load(path).track.rows == ROWS


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("WF \nS  \n", "WF. S.."),
        ("   \nS F\n   \n", "... S.F ..."),
        ("\n   \nS F\n   \n\n", "... S.F ..."),
        ("SF \n   ", "SF. ..."),
        ("S F\n   \nWWW\n", "S.F ... WWW"),
        (" \nS F\n  \n", "S.F"),
        ("WFW   \nS     \nWWW\n", "WFW S.. WWW"),
        ("     \nWFW  \nWSW  \nWWW  \n     \n", "WFW WSW WWW"),
        ("2,3\nWF    \nS   \n", "WF. S.."),
        ("2,3\nWF\nS\n", "WF. S.."),
        ("3,3\n\nS F\n\n", "... S.F ..."),
        ("2,3\nS F\n\n\n\n", "S.F ..."),
        ("2,3\n\nS F\n   \n\n", "S.F ..."),
    ],
)
def test_spaces_at_the_edges_are_road_where_the_shape_or_the_size_says_so(text, rows):
    assert parsed(text) == tuple(rows.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("3,4\n \n", "empty"),
        ("S..\n.x.\n..F", "line 2 has the symbol 'x', but the road is drawn with '.'"),
        ("\n\nS..\n. .\n..F", "line 4 has the symbol ' '"),
        ("S..\n..\n..F", "line 2 has length 2, but line 1 has length 3"),
        ("S...\n...\n..F", "line 1 has length 4, but line 2 has length 3"),
        ("S..\n\n..F", "line 2 is blank"),
        ("S  \n\n  F", "line 2 is blank"),
        ("WWF\nS\nWWW", "line 2 has length 1.*stripped"),
        ("WWF\nS  W\nWWW", "line 2 has length 4"),
        ("3,3\nWWF\nS \nWW \n", "line 3 has length 2"),
        ("WF  \nS  \n", "spaces that end line 1 may be road"),
        ("S F\n     \n", "line 2 may be a row of road"),
        ("2,3\n\nS F\n\n", "unclear which blank lines"),
        ("7,5\n" + BEND, "line 1 gives the size as 7 rows of 5 columns, but the grid has 5 rows"),
        ("0,0\nS F", "line 1 gives the size"),
        ("...F", "no start"),
        ("S...", "no finish"),
        ("S.W.F", "no way from the start to the finish"),
        ("251,100\nSF", "too large.*25,000"),
        ("SF" + "." * 24_999, "too large"),
        ("S F\n" + "   \n" * 20_000, "too large"),
        ("S" * 251 + "F", "251 start cells; the limit is 250"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_track_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        Racetrack(text)


def test_a_huge_file_is_refused_unread_and_by_name(tmp_path):
    (tmp_path / "huge.txt").write_bytes(b"." * 1_000_001)
    with pytest.raises(ValueError, match=r"huge\.txt: the file is too large"):
        Racetrack.load(tmp_path / "huge.txt")


def test_shipped_tracks_load_by_name_unless_a_file_has_that_name(folder):
    sizes = {name: Racetrack.load(name).track for name in shipped_tracks()}
    assert {name: (track.height, track.width) for name, track in sizes.items()} == {
        "book-left": (32, 17),
        "book-right": (30, 32),
        "track1": (10, 30),
        "track2": (21, 43),
        "track3": (21, 43),
        "track4": (21, 43),
    }
    assert Racetrack.load("track1.txt").track == sizes["track1"]
    Path("track1.txt").write_text(BEND)
    assert Racetrack.load("track1.txt").track.rows == ROWS
    with pytest.raises(FileNotFoundError, match="shipped tracks are book-left"):
        Racetrack.load("elsewhere/track1.txt")


@st.composite
def grids(draw):
    height, width = draw(st.integers(1, 4)), draw(st.integers(2, 4))
    rest = st.lists(
        st.sampled_from("..W"), min_size=height * width - 2, max_size=height * width - 2
    )
    cells = "".join(draw(st.permutations(["S", "F", *draw(rest)])))
    return tuple(cells[row * width :][:width] for row in range(height))


@settings(max_examples=150)
@given(grids(), st.sampled_from(". _"), st.randoms(use_true_random=True), st.booleans())
def test_with_a_size_line_any_mixture_of_habits_gives_the_same_grid(rows, road, rng, final):
    lines = [row.replace(".", road) + " " * rng.randrange(3) for row in rows]
    lines = ["", f"{len(rows)},{len(rows[0])}", *[""] * rng.randrange(2), *lines]
    assert parsed(rng.choice(["\n", "\r\n"]).join(lines + ["", ""] * final).lower()) == rows


@settings(max_examples=150)
@given(grids())
def test_spaces_for_road_lose_at_most_cells_that_no_car_can_reach(rows):
    def reachable(text):
        with suppress(ValueError):
            return len(Racetrack(text).states())

    assert reachable("\n".join(rows).replace(".", " ")) == reachable("\n".join(rows))


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"SFW#.  \n\n\r\t,12x\x00\x1b\ufeff", "2,2\n", "S F", "   \n"])))
def test_any_text_gives_a_rectangle_or_a_printable_error(pieces):
    try:
        rows = parsed("".join(pieces))
    except ValueError as error:
        assert type(error) is ValueError and str(error).isprintable()
        assert any(word in str(error) for word in ("line", "track"))
    else:
        assert len({len(row) for row in rows}) == 1 and set("".join(rows)) <= set("W.SF")
        assert parsed("\n".join(rows)) == rows


@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\0\0", b"S.F\n"]), st.binary())
def test_any_bytes_give_a_track_or_an_error_that_names_the_file(tmp_path_factory, head, data):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_bytes(head + data)
    try:
        assert Racetrack.load(path).starts()
    except ValueError as error:
        assert str(error).startswith(str(path))
