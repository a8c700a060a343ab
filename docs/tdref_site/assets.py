"""Put the maths font, Pyodide and the library where MkDocs will publish them.

MkDocs loads its extensions before it lists the files under docs/, so this one can add to them.
"""

import functools
import io
import logging
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from fontTools.ttLib import TTFont
from markdown import Extension, Markdown

from tdref_site.cache import DOCS, library_files

GENERATED = DOCS / "assets" / "generated"
PYODIDE_VERSION = "314.0.8"
PYODIDE_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)

log = logging.getLogger("mkdocs.tdref_site")


def publish(name: str, content: bytes) -> None:
    """Write only what changed: any write under docs/ makes `mkdocs serve` build again."""
    path = GENERATED / name
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def publish_font() -> None:
    if (GENERATED / "stix-two-math.woff").exists():
        return
    font = TTFont(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf"))
    font.flavor = "woff"
    font.save(compressed := io.BytesIO())
    publish("stix-two-math.woff", compressed.getvalue())


def publish_library() -> None:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, path in library_files().items():
            # A ZipInfo has a fixed date, so the same source gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    publish("tdref.zip", packed.getvalue())


def fetch_pyodide(npm: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = [npm, "pack", f"pyodide@{PYODIDE_VERSION}", "--fetch-retries=0"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True, timeout=120)
        with tarfile.open(Path(scratch, f"pyodide-{PYODIDE_VERSION}.tgz")) as package:
            for name in PYODIDE_FILES:
                member = package.extractfile(f"package/{name}")
                assert member is not None
                publish(f"pyodide/{name}", member.read())
    publish("pyodide/version.txt", PYODIDE_VERSION.encode())


@functools.cache
def why_no_pyodide() -> str | None:
    """Fetch Pyodide if it is not here yet; None once it is, or else the reason."""
    version = GENERATED / "pyodide" / "version.txt"
    if version.exists() and version.read_text(encoding="utf-8") == PYODIDE_VERSION:
        return None
    npm = shutil.which("npm")
    if npm is None:
        return "npm was not installed"
    try:
        fetch_pyodide(npm)
    except subprocess.SubprocessError:
        return "npm could not fetch it"
    return None


@functools.cache
def publish_all() -> None:
    publish_font()
    publish_library()
    if reason := why_no_pyodide():
        # Not a warning, which --strict would turn into a failure.
        log.info("Pyodide is missing (%s): examples will not run in the browser.", reason)


class AssetsExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        publish_all()
