"""The readers of notebooks and of the child's reply give a result or a clear error."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdref.homework.driving.session import record
from tdref.homework.judging.verdict import judge
from tdref.homework.loading.loader import Loader
from tdref.homework.loading.program import open_program
from tdref.homework.loading.source import Unreadable, imported_names, read_source
from tdref.homework.planning import plan_tasks
from tdref.homework.reply import decode, encode
from tests.homework.submissions import answer, notebook, write

KEYS = st.sampled_from(["cells", "cell_type", "source", "input", "worksheets"])
TEXT = st.sampled_from(["code", "%time x", "!ls \\\n", "def f(", "x?", "\0", "\ud800"]) | st.text()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
CELLS = st.lists(st.fixed_dictionaries({"cell_type": st.just("code"), "source": JSON}), max_size=3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


@pytest.fixture(scope="module")
def reply(folder):
    """A real reply, cut down to its first few steps."""
    program = open_program(write(folder, answer("sarsa")))
    (task,) = plan_tasks(program, [])
    recording = record(Loader(program), task.work, 0, 3.0)
    for run in recording.runs:
        run.steps, run.series = run.steps[:6], {}
        for table in run.tables:
            table.writes = [one for one in table.writes if one[0] <= 6]
    return [task.subject], recording


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\nx = 1",
        "%%time\nx = 1",
        "%%save_for_grading -a answers.py\nx = 1",
        "%time x = 1",
        "!pip install a \\\n  b\nx = 1",
        "pip install gym\nx = 1",
        "files = !ls\nlen?\nx = 1",
        "if True:\n    !ls\nx = 1",
        "  x = 1",
        "y = 0\r\nx = 1\r\n",
    ],
)
def test_a_cell_is_read_without_its_magics(folder, cell):
    source = read_source(write(folder, notebook("%%bash\necho (", cell), "lab.ipynb"))
    assert not source.broken
    last = source.statements[-1]
    assert source.quote(last.lineno).endswith("x = 1")
    assert source.place(last.lineno).startswith("lab.ipynb, cell 3")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_the_encoding_of_a_comment_does_not_matter(folder, encoding):
    path = folder / "saved.py"
    path.write_bytes("# café\r\nimport a.b\r\nfrom c import d\r\n".encode(encoding))
    assert imported_names(path) == {"a.b", "c", "c.d"}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.binary() | (JSON | CELLS.map(lambda c: {"cells": c})).map(lambda j: json.dumps(j).encode())
)
def test_any_notebook_is_read_or_refused(folder, data):
    path = folder / "fuzzed.ipynb"
    path.write_bytes(data)
    try:
        tasks = plan_tasks(open_program(path), [])
    except Unreadable as error:
        assert str(error).startswith("it is not")
    else:
        assert all(task.subject.place.startswith("fuzzed.ipynb") for task in tasks)


def test_a_reply_is_read_back_as_it_was_and_as_far_as_it_goes(reply):
    subjects, recording = reply
    data = (encode(subjects) + encode(recording)).encode()
    assert (decode(data).subjects, decode(data).recordings) == (subjects, [recording])
    assert (decode(data[:-9]).subjects, decode(data[:-9]).recordings) == (subjects, [])
    assert decode(b"[" * 100_000).subjects is None


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 999), min_size=1, max_size=6), JSON)
def test_a_tampered_reply_is_refused_or_judged_and_six_steps_never_pass(reply, turns, junk):
    subjects, recording = reply
    root = part = json.loads(encode(recording))
    for turn in turns:
        if not part or not isinstance(part, (list, dict)):
            break
        holder, key = (
            part,
            list(part)[turn % len(part)] if isinstance(part, dict) else turn % len(part),
        )
        part = holder[key]
    holder[key] = junk
    for read in decode((encode(subjects) + json.dumps(root)).encode()).recordings:
        assert judge(read, ["sarsa"]).verdict != "pass"
