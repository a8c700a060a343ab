"""Run an example that the reader may have edited. This file runs in the browser."""

import contextlib
import io
import linecache
import traceback

FILENAME = "<example>"
LONGEST_OUTPUT = 20_000


def run(code: str) -> str:
    """What the code printed, followed by its own part of the traceback if it raised."""
    linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            exec(compile(code, FILENAME, "exec"), {"__name__": "__main__"})
        except BaseException as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = [frame for frame in report.stack if frame.filename == FILENAME]
            print(*report.format(), sep="", end="")
    text = output.getvalue()
    return text if len(text) <= LONGEST_OUTPUT else "…\n" + text[-LONGEST_OUTPUT:]
