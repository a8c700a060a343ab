"""What all commands share."""

import io
import subprocess
import sys

import pytest

from tdref.cli.main import COMMANDS, main
from tdref.cli.progress import Progress
from tdref.extras import MissingExtra, require
from tdref.terminal.text import printable


def test_with_no_arguments_the_commands_are_listed(capsys):
    with pytest.raises(SystemExit):
        main([])
    listing = capsys.readouterr().out
    assert all(summary in listing for summary in COMMANDS.values())


def test_an_error_is_one_line(capsys):
    assert main(["race", "no\x1b[2Jtrack"]) == 2
    error = capsys.readouterr().err
    assert (error.count("\n"), "\x1b" in error) == (1, False)


def test_a_reader_that_has_gone_causes_no_traceback():
    command = [sys.executable, "-m", "tdref", "figure", "driving-home"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert b"Traceback" not in child.stderr.read()


def test_a_command_runs_with_its_streams_closed(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["figure", "driving-home"]) == 0


def test_a_folder_to_save_in_is_not_taken_for_a_file(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["race", "track1", "--save", f"{tmp_path}/new/"])
    assert "names a folder" in capsys.readouterr().err


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(MissingExtra, match=r'needs absent_package: run pip install "\.\[plot\]"'):
        require("absent_package.part", extra="plot")


def test_control_characters_are_spelled_out():
    assert printable("α\tb\n\x1b[2J\r\u202e") == "α\tb\n\\x1b[2J\\r\\u202e"


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_on_a_terminal_only_and_wipes_itself(terminal, monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    with Progress("Racing") as progress:
        progress(1, 4, "ok")
    line = "Racing 1/4 (25%) ok"
    assert screen.getvalue() == (f"\r{line}\r\r{' ' * len(line)}\r" if terminal else "")
