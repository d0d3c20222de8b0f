"""A page in headless Chromium, with a record of what it asked for."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest

HOSTILE_NAMES = [
    "<script>document.title = 'run'</script>",
    "<img src=x onerror=alert(1)>",
    "</text></svg><b>bold</b>",
    r"$x$ and $\frac$",
    "{{ 7 * 7 }} & [bold]",
    "'}) DETACH DELETE n //",
    "坂本龍一 =1+1",
]


@dataclass
class Watched:
    page: object
    requests: list = field(default_factory=list)
    sockets: list = field(default_factory=list)
    dialogs: list = field(default_factory=list)

    def addresses(self):
        """All that was asked for, less what the page's own policy stopped before it was sent."""
        return [request.url for request in self.requests if request.failure != "csp"] + self.sockets


@contextmanager
def watched_page():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        # A request for another host is recorded, but finds no address even if a test fails.
        no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"
        browser = driver.chromium.launch(executable_path=program, args=[no_names])
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(120_000)
        watched = Watched(page)
        page.context.on("request", lambda request: watched.requests.append(request))
        page.on("websocket", lambda socket: watched.sockets.append(socket.url))
        page.on("dialog", lambda dialog: (watched.dialogs.append(dialog.message), dialog.dismiss()))
        yield watched
        browser.close()
