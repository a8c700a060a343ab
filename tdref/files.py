"""Writing a result so that nothing is lost: not another's file, and not the old one."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class OutputFile:
    """A path for one kind of result; `signature` matches the start of files of that kind."""

    path: Path
    kind: str
    signature: re.Pattern[bytes]

    def check(self) -> None:
        """Raise unless the file can be written, and replaces only one of its own kind."""
        with self._scratch_folder():
            self._check_replaceable()

    def write(self, contents: bytes) -> None:
        """Put the whole file in place at once, or leave the old one as it was."""
        with self._scratch_folder() as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(contents)
                file.flush()
                os.fsync(file.fileno())
            self._check_replaceable()
            if self.target.exists():
                shutil.copymode(self.target, draft)
            os.replace(draft, self.target)

    @property
    def target(self) -> Path:
        """The file itself, where the path is a link."""
        return Path(os.path.realpath(self.path))

    def _scratch_folder(self) -> "tempfile.TemporaryDirectory[str]":
        try:
            return tempfile.TemporaryDirectory(prefix=".tdref-", dir=self.target.parent)
        except FileNotFoundError:
            raise self._refusal("its folder does not exist") from None
        except OSError as error:
            raise self._refusal(error.strerror or "its folder is closed") from None

    def _check_replaceable(self) -> None:
        if not os.path.lexists(self.target):
            return
        if not self.target.is_file():
            raise self._refusal("it is a folder" if self.target.is_dir() else "it is not a file")
        with self.target.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if head and not self.signature.match(head):
            raise self._refusal(f"it exists, and is not {self.kind} that tdref wrote")
        if not os.access(self.target, os.W_OK):
            raise self._refusal("it is read-only")

    def _refusal(self, reason: str) -> OSError:
        return OSError(f"cannot write {self.path}: {reason}")
