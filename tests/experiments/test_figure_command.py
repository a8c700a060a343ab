"""`tdref figure`, and the plots that it writes."""

import csv
import json
import sys
from xml.etree import ElementTree

import pytest

from tdref import plots
from tdref.cli.main import main
from tdref.experiments import FIGURES, Chart, Figure, Series, Surface, reproduce

SMALL = ["maximization-bias", "--runs", "20", "--episodes", "15"]
ENDLESS = ["infinite-variance", "--episodes", "1000000000"]


@pytest.fixture
def figure(capsys):
    def call(*words):
        status = main(["figure", *map(str, words)])
        return status, *capsys.readouterr()

    return call


def test_no_name_lists_the_figures(figure):
    assert [line.split()[0] for line in figure()[1].splitlines()] == list(FIGURES)
    assert [each["name"] for each in json.loads(figure("--format", "json")[1])["figures"]] == list(
        FIGURES
    )


def test_json_and_csv_hold_the_functions_numbers(figure, tmp_path):
    status, out, errors = figure(
        *SMALL, "--seed", 4, "--format", "json", "--out", tmp_path / "a.csv"
    )
    assert (status, errors) == (0, "")
    expected = reproduce("maximization-bias", runs=20, episodes=15, seed=4).series.values()
    printed = [
        (each["label"], each["x"], each["y"], each["se"]) for each in json.loads(out)["series"]
    ]
    assert printed == [(each.label, each.x, each.y, each.se) for each in expected]
    with open(tmp_path / "a.csv", newline="", encoding="ascii") as file:
        rows = [
            (row["series"], int(row["x"]), float(row["y"]), float(row["se"]))
            for row in csv.DictReader(file)
        ]
    assert rows == [(each.label, x, *each.at(x)) for each in expected for x in each.x]


def test_the_summary_gives_the_last_point_and_the_exact_value(figure):
    y, _ = reproduce("maximization-bias", runs=20, episodes=15).series["Q-learning"].at(15)
    lines = figure(*SMALL)[1].splitlines()
    row = next(line for line in lines if line.startswith("  Q-learning"))
    assert float(row.split()[-2]) == y
    assert "  Best epsilon-greedy policy: 5 (exact)" in lines
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    "name",
    [
        name if name in ("driving-home", "windy") else pytest.param(name, marks=pytest.mark.slow)
        for name in FIGURES
    ],
)
def test_every_figure_can_be_drawn_from_the_smallest_run(figure, tmp_path, name):
    least = "--runs", 1, "--episodes", 1, "--steps", 1
    status, _, errors = figure(name, *least, "--out", tmp_path / "é.SVG")
    assert status == 0
    assert errors.startswith(f"tdref: {name} ignores --")
    assert ElementTree.parse(tmp_path / "é.SVG").getroot().tag.endswith("svg")


def test_png(figure, tmp_path):
    assert figure(*SMALL, "--out", tmp_path / "a.png")[0] == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.csv"])
def test_a_figure_replaces_an_earlier_one(figure, tmp_path, name):
    contents = set()
    for seed in 1, 2:
        assert figure(*SMALL, "--seed", seed, "--out", tmp_path / name)[0] == 0
        contents.add((tmp_path / name).read_bytes())
    assert len(contents) == 2


def test_a_plot_has_labels_bands_and_the_exact_value():
    result = reproduce("maximization-bias", runs=20, episodes=15)
    [axes] = plots.draw(result, theme="dark").axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Episode", "Left actions from A (%)")
    single, _, exact = axes.lines
    series = result.series["Q-learning"]
    assert list(single.get_ydata()) == series.y
    assert exact.get_label() == "Best ε-greedy policy: 5"
    band = axes.collections[0].get_paths()[0].vertices
    y, se = series.at(1)
    assert sorted({high for x, high in band if x == 1}) == pytest.approx([y - 2 * se, y + 2 * se])


def test_a_range_that_would_hide_a_curve_is_dropped():
    chart = Chart("", "x", "y", [Series("far", [1, 2], [-900, -800])], y_range=(-100, 0))
    low, high = plots.draw(Figure("", {}, [chart])).axes[0].get_ylim()
    assert low < -900 < -800 < high


def test_a_drawing_gives_the_same_bytes_each_time_whatever_its_title():
    result = Figure(r"$\nonsense{$", {}, [Surface("", "x", "y", "moves", [[-1, 0], [2, 1]])])
    assert plots.render(plots.draw(result), "svg") == plots.render(plots.draw(result), "svg")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["clif"], "did you mean cliff?"),
        (["step-size"], "step-size-interim or step-size-asymptotic"),
        (["--runs", "3"], "name a figure"),
        (["cliff", "--runs", "0"], "runs must be a whole number"),
        (["n-step", "--episodes", "-1"], "episodes must be a whole number"),
        (["driving-home", "--alpha", "nan"], "alpha must be"),
        (["racetrack", "--track", "nowhere.txt"], "nowhere.txt"),
        ([*ENDLESS, "--out", "a.pdf"], ".png, .svg or .csv"),
        ([*ENDLESS, "--out", "missing/a.png"], "its folder does not exist"),
        ([*ENDLESS, "--out", "folder.png"], "cannot write folder.png"),
        (["cliff", "--runs", "0", "--out", "new.csv"], "runs must be"),
        ([*ENDLESS, "--out", "old.csv"], "is not a figure that tdref wrote"),
    ],
)
def test_a_wrong_call_gets_one_line_and_touches_no_file(
    figure, tmp_path, monkeypatch, words, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.png").mkdir()
    (tmp_path / "old.csv").write_text("kept")
    status, out, errors = figure(*words)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder.png", "old.csv"]
    assert (tmp_path / "old.csv").read_text() == "kept"


def test_a_missing_extra_is_named_before_the_work(figure, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, _, errors = figure(*ENDLESS, "--out", tmp_path / "a.png")
    assert status == 2
    assert "[plot]" in errors
