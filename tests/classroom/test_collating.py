"""From files' results to students' results. The results are made up, so nothing is run."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdref.homework import Expectation, Result
from tdref.homework.classroom.collating import collate
from tdref.homework.classroom.finding import find
from tests.classroom.support import write

# entry, algorithm, verdict, mistakes
PASS = "sarsa", "sarsa", "pass", ()
FAIL = "sarsa", "sarsa", "fail", ("alpha-swapped",)
BLANK = "sarsa", "sarsa", "fail", ("not-implemented",)
MISSING = None, "sarsa", "fail", ("not-implemented",)
BROKEN = None, "sarsa", "fail", ("crashes",)
OTHER = "q_learning", "q_learning", "pass", ()
NOT_SARSA = "q_learning", "sarsa", "fail", ()
WRONG_ALGORITHM = "train", "sarsa", "fail", ("wrong-algorithm",)
HELPER = "step", "td0", "fail", ()
SARSA = [Expectation("sarsa")]


def collated(folder, files, expect=()):
    """`files` is {name: (its text, its results...)}."""
    write(folder, {name: text for name, (text, *_) in files.items()})
    by_file = {
        folder / name: [Result(name, *r, line=None if r == MISSING else 1) for r in results]
        for name, (_, *results) in files.items()
        if name.endswith(".py")
    }
    return collate(find([folder]), by_file, expect)


def rows(checked):
    return [(s.name, Path(r.file).name, r.verdict) for s in checked.students for r in s.results]


def test_an_imported_module_is_not_a_submission(tmp_path):
    files = {"ann.py": ("import base", PASS), "base.py": ("import tools", BLANK)}
    checked = collated(tmp_path, files | {"tools.py": ("", HELPER)})
    assert rows(checked) == [("ann", "ann.py", "pass")]
    assert [path.name for path in checked.left_out] == ["base.py", "tools.py"]


def test_a_course_package_is_not_a_student(tmp_path):
    files = {"ann/hw.py": ("import lib.plots", PASS), "lib/plots.py": ("",), "lib/more.py": ("",)}
    assert rows(collated(tmp_path, files)) == [("ann", "hw.py", "pass")]


def test_a_file_that_only_runs_the_work_does_not_hide_it(tmp_path):
    files = {"main.py": ("import agent",), "agent.py": ("", FAIL)}
    assert rows(collated(tmp_path, files)) == [("agent", "agent.py", "fail")]


def test_one_algorithms_file_may_import_anothers(tmp_path):
    files = {"ann/one.py": ("", FAIL, HELPER), "ann/two.py": ("import one", OTHER)}
    assert rows(collated(tmp_path, files)) == [("ann", "one.py", "fail"), ("ann", "two.py", "pass")]


def test_files_that_import_each_other_are_both_kept(tmp_path):
    files = {"ann.py": ("import bo", PASS), "bo.py": ("import ann", FAIL)}
    assert rows(collated(tmp_path, files)) == [("ann", "ann.py", "pass"), ("bo", "bo.py", "fail")]


def test_a_student_with_no_code_still_has_a_row(tmp_path):
    files = {"ann/hw.py": ("", PASS), "bo/essay.pdf": ("",), "cy.zip": ("",)}
    verdicts = [[row[2] for row in rows(collated(tmp_path, files, e))] for e in ((), SARSA)]
    assert verdicts == [["pass", "unchecked", "unchecked"], ["pass", "fail", "unchecked"]]


def test_an_expected_algorithm_need_be_in_only_one_of_a_students_files(tmp_path):
    others = {"plots": MISSING, "starter": BLANK, "notes": BROKEN, "work": PASS}
    files = {f"ann/{name}.py": ("", result) for name, result in others.items()}
    assert rows(collated(tmp_path, files, SARSA)) == [("ann", "work.py", "pass")]


@pytest.mark.parametrize("answer", [PASS, FAIL, BROKEN])
@pytest.mark.parametrize("other", [NOT_SARSA, WRONG_ALGORITHM])
def test_work_on_another_algorithm_is_not_held_against_this_one(tmp_path, answer, other):
    files = {"ann/one.py": ("", answer), "ann/two.py": ("import one", other)}
    assert rows(collated(tmp_path, files, SARSA)) == [("ann", "one.py", answer[2])]


def test_every_attempt_counts(tmp_path):
    files = {"ann/new.py": ("", BLANK, PASS), "ann/old.py": ("", FAIL)}
    assert [row[2] for row in rows(collated(tmp_path, files, SARSA))] == ["fail", "pass", "fail"]


def test_an_algorithm_is_missing_once_however_many_files_lack_it(tmp_path):
    files = {"ann/a.py": ("", MISSING), "ann/b.py": ("", MISSING)}
    [result] = collated(tmp_path, files, SARSA).results
    assert (result.mistakes, result.message) == (MISSING[3], "There is no Sarsa in a.py, b.py.")


modules = st.sampled_from(["a", "b", "sarsa", "td0", "x.a", "x.b", "y.a", "y.x.a"])
contents = st.tuples(
    st.lists(modules, max_size=2), st.sampled_from([PASS, FAIL, BLANK, MISSING, BROKEN, None])
)


@given(st.dictionaries(modules, contents, min_size=1), st.sampled_from([(), SARSA]))
def test_whatever_imports_what_nobody_vanishes(layout, expect):
    files = {
        module.replace(".", "/") + ".py": (
            "".join(f"import {name}\n" for name in imports),
            *([result] if result else []),
        )
        for module, (imports, result) in layout.items()
    }
    with TemporaryDirectory() as name:
        checked = collated(Path(name), files, expect)
        hand_ins = find([Path(name)]).hand_ins
    assert len(checked.students) + len(checked.left_out) == len(hand_ins)
    assert all(student.results for student in checked.students)
    if any(result in (PASS, FAIL) for _, result in layout.values()):
        assert checked.students
