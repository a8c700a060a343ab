"""Course platforms put the student's name in front of each file's when a class is downloaded."""

import glob
import re
from pathlib import Path
from typing import NamedTuple

_CANVAS = re.compile(r"([^_]+)_(?:LATE_|late_)?(\d+)_(?:\d+_|(?=(?:link|text)\.html$))(.*)")
_MOODLE = re.compile(r"(.+)_(\d+)_assignsubmission_[a-z]+_?(.*)")
_RESUBMITTED = re.compile(r"-\d+$")


class Download(NamedTuple):
    """What a downloaded name says: whose it is, and what they called it."""

    person: str
    number: str
    own_name: str

    @property
    def student(self) -> str:
        """The name with the number, as two students may have one name."""
        return f"{self.person}_{self.number}"


def read_name(path: Path) -> Download | None:
    """Take apart a name as Canvas or Moodle writes it."""
    match = _MOODLE.fullmatch(path.name) or _CANVAS.fullmatch(path.name)
    return Download(*match.groups()) if match else None


def companions(file: Path) -> dict[str, Path]:
    """Give the same student's modules beside `file`, by the names that they are imported by."""
    own, modules = read_name(file), {}
    if own is None:
        return {}
    for other in sorted(file.parent.glob(f"{glob.escape(own.person)}_*.py")):
        if other != file and (name := read_name(other)) and name.student == own.student:
            modules[_RESUBMITTED.sub("", Path(name.own_name).stem)] = other
    return modules
