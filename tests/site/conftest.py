"""The built site, served on this machine, and a Chromium that reports what goes wrong in it."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.site.building import CHECKOUT, build

# The site must work below a path, as it does on most hosts.
PREFIX = "notes-of-a-course"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / PREFIX
    result = build(CHECKOUT, folder)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="session")
def address(site):
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{PREFIX}/"
        server.shutdown()


@pytest.fixture(scope="session")
def paths(site):
    return sorted(
        page.relative_to(site).as_posix().removesuffix("index.html")
        for page in site.rglob("index.html")
    )


@pytest.fixture(scope="session")
def chromium():
    # Imported here, so that the default run can collect this folder without it.
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome", "chrome"])), None)
    assert program, "these tests need chromium or google-chrome on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def requested():
    """Every address that the test's pages and workers asked for."""
    return []


@pytest.fixture
def tab(chromium, address, requested):
    """A tab. Its test fails on a console error, a failed request, or a request to another host."""
    context = chromium.new_context(base_url=address)
    context.set_default_timeout(120_000)
    faults = []
    context.on("request", lambda request: requested.append(request.url))
    context.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    yield context.new_page()
    context.close()
    assert faults == []
    assert [url for url in requested if not url.startswith((address, "data:"))] == []
