"""Who handed in what."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tdref.homework.classroom.finding import find
from tdref.homework.classroom.imports import importers
from tests.classroom.support import write


def students(folder, names, **options):
    found = find([write(folder, dict.fromkeys(names, ""))], **options)
    return {
        hand_in.student: [file.relative_to(folder).as_posix() for file in hand_in.code]
        for hand_in in found.hand_ins
    }


def test_each_file_and_each_subfolder_is_a_student(tmp_path):
    names = [
        "ann.py",
        "2 - bo.IPYNB",
        "cy/hw.py",
        "cy/src/more.py",
        "di/",
        "ed/essay.pdf",
        "fay.zip",
    ]
    assert students(tmp_path, names) == {
        "ann": ["ann.py"],
        "2 - bo": ["2 - bo.IPYNB"],
        "cy": ["cy/hw.py", "cy/src/more.py"],
        "di": [],
        "ed": [],
        "fay": [],
    }


@pytest.mark.parametrize("around", ["", "download/"])
def test_a_canvas_or_moodle_download_has_one_student_for_each_number(tmp_path, around):
    downloaded = {
        "ann_11": ["ann_11_501_sarsa.py", "ann_LATE_11_502_td0-1.ipynb"],
        "ann_12": ["ann_12_503_hw/hw.py"],
        "bo_13": [],
        "cy_14": [],
        "Di Ng_15": ["Di Ng_15_assignsubmission_file_/hw.py"],
    }
    names = [name for own in downloaded.values() for name in own]
    names += ["ann_12_503_hw.zip", "bo_13_504_hw.pdf", "cy_14_link.html"]
    names += ["Di Ng_15_assignsubmission_onlinetext_/onlinetext.html"]
    assert students(tmp_path, [around + name for name in names]) == {
        student: [around + name for name in own] for student, own in downloaded.items()
    }


def test_numbers_in_a_name_do_not_merge_students(tmp_path):
    assert len(students(tmp_path, ["hw_2026_1_ann.py", "hw_2026_2_bo.py"])) == 2
    assert len(students(tmp_path, ["lab_2026_3_cy.py"])) == 3


def test_a_renamed_download_is_a_student(tmp_path):
    names = ["ann.ipynb (1)", "bo.ipynb-1.json", "Copy of cy", "notes.json", "di.ipynb.pdf"]
    found = find([write(tmp_path, {**dict.fromkeys(names, "{}"), "README": "Hello"})])
    assert {file.name for one in found.hand_ins for file in one.wrapped} == set(names[:3])


def test_students_whose_files_have_one_name_are_told_apart(tmp_path):
    write(tmp_path, {"ann/hw.py": "", "bo/hw.py": ""})
    found = find([tmp_path / "ann/hw.py", tmp_path / "bo/hw.py"])
    assert len({hand_in.student for hand_in in found.hand_ins}) == 2


@pytest.mark.parametrize("place", ["", "ann/"])
def test_junk_is_nobodys_work(tmp_path, place):
    junk = [
        "__MACOSX/ann/._hw.py",
        "._hw.py",
        ".ipynb_checkpoints/hw-checkpoint.ipynb",
        "__pycache__/hw.py",
        "my env/pyvenv.cfg",
        "my env/bin/activate_this.py",
        "conda/conda-meta/",
        "conda/lib/os.py",
        "conftest.py",
    ]
    names = ["ann/hw.py", *(place + name for name in junk)]
    assert students(tmp_path, names) == {"ann": ["ann/hw.py"]}


def test_a_test_file_is_known_by_its_imports_and_not_only_by_its_name(tmp_path):
    write(tmp_path, {"test_assignment.py": "import pytest"})
    assert students(tmp_path, ["test_student.py"]) == {"test_student": ["test_student.py"]}


def test_a_folder_around_the_class_is_seen_through(tmp_path):
    names = ["export/ann/hw.py", "export/bo/hw.py", "list.yml"]
    assert list(students(tmp_path, names)) == ["ann", "bo"]


def test_files_named_after_algorithms_are_one_students(tmp_path):
    names = ["Q-Learning.py", "sarsa.py", "bo_sarsa.py"]
    assert students(tmp_path, names) == {
        tmp_path.name: ["Q-Learning.py", "sarsa.py"],
        "bo_sarsa": ["bo_sarsa.py"],
    }


def test_a_folder_can_be_all_one_students(tmp_path):
    found = students(tmp_path, ["a.py", "b/c.py"], folder_is_one_student=True)
    assert found == {tmp_path.name: ["a.py", "b/c.py"]}


def test_whatever_is_left_out_is_listed(tmp_path):
    found = find([write(tmp_path, {"hw.py": "", "bo.docx": "", "plots/a.png": ""})])
    assert sorted(path.name for path in found.left_out) == ["bo.docx", "plots"]


def test_a_file_named_twice_is_found_once(tmp_path):
    write(tmp_path, {"ann.py": "", "sarsa.py": ""})
    found = find([tmp_path / "ann.py", tmp_path, tmp_path / "sarsa.py", tmp_path / "ann.py"])
    assert [hand_in.code for hand_in in found.hand_ins] == [
        [tmp_path / "ann.py"],
        [tmp_path / "sarsa.py"],
    ]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_links_do_not_lead_in_circles(tmp_path):
    write(tmp_path, {"ann/hw.py": ""})
    (tmp_path / "ann" / "up").symlink_to(tmp_path)
    (tmp_path / "ann" / "gone.py").symlink_to(tmp_path / "nowhere")
    assert students(tmp_path, []) == {"ann": ["ann/hw.py"]}


def test_an_import_means_the_nearest_module(tmp_path, monkeypatch):
    files = {
        "ann/hw.py": "import random, tools\nfrom lib import plotting",
        "ann/tools.py": "",
        "bo/tools.py": "",
        "tools.py": "",
        "random.py": "",
        "lib/plotting.py": "",
    }
    monkeypatch.chdir(write(tmp_path, files))
    imported = [file for file, users in importers(list(map(Path, files))).items() if users]
    assert imported == [Path("ann/tools.py"), Path("lib/plotting.py")]


scraps = [
    b"import ",
    b"from ",
    b".",
    b"b",
    b"\n",
    b"\0",
    b"\xff\xfe",
    b"(",
    b"%",
    b'{"cells": [',
    b"]}",
]


@pytest.mark.filterwarnings("error")
@given(st.binary() | st.lists(st.sampled_from(scraps)).map(b"".join))
@example(b"# coding: nonsense")
@example(b"[" * 100_000)
@example(b"x = " + b"1+" * 10_000 + b"1")
@example(b"import " + b"b." * 300 + b"b")
@example(b'{"cells": [{"cell_type": "code", "source": [7]}, null]}')
def test_no_contents_stop_a_class_being_sorted(contents):
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("a.ipynb", "b.py", "test_c.py")]
        for file in files:
            file.write_bytes(contents)
        assert [hand_in.path for hand_in in find([Path(folder)]).hand_ins] == files
        assert list(importers(files)) == files
