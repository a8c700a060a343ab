"""Run an example that the reader may have edited. This file runs in the browser."""

import contextlib
import io
import linecache
import traceback

FILENAME = "<example>"
LONGEST_OUTPUT = 20_000


def run(code: str) -> str:
    """What the code printed, followed by its traceback if it raised."""
    linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            exec(compile(code, FILENAME, "exec"), {"__name__": "__main__"})
        except BaseException as error:
            frames = error.__traceback__
            traceback.print_exception(type(error), error, frames.tb_next if frames else None)
    text = output.getvalue()
    return text if len(text) <= LONGEST_OUTPUT else "…\n" + text[-LONGEST_OUTPUT:]
