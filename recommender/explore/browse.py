"""Finding Neo4j Browser for a server, and opening it."""

import os
import sys
import webbrowser
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from tunegraph.graph.address import Address
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.progress import log
from tunegraph.graph.server import guide
from tunegraph.graph.server.files import disk_errors
from tunegraph.graph.server.managed import ManagedServer

_DEFAULT_PORTS = {"http": 7474, "https": 7473}
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_BOLT_PORT = 7687


class Entrance(NamedTuple):
    url: str
    """Fills in the login form, all but the password."""
    username: str
    password_file: str | None


def find_browser(database: Database, home: Home) -> Entrance:
    """Where to log in. The password is never part of it, nor of any message."""
    database.read("server/any-node")  # Starts a server that has stopped, and checks the login.
    address = database.address
    if address.managed:
        server = ManagedServer(home)
        page, password_file = str(server.status().browser), str(server.password_file)
    else:
        settings = _settings(database)
        page, password_file = browser_page(address.uri, settings), None
        if guide.GUIDE not in settings.get("browser.post_connect_cmd", ""):
            _offer_guide(home)
    return Entrance(f"{page}?{_login(address)}", address.username, password_file)


def browser_page(uri: str, settings: dict[str, str]) -> str:
    """The page on the host that Bolt reaches, at the port that the server advertises."""
    encrypted = settings.get("server.https.enabled") == "true"
    if not encrypted and settings.get("server.http.enabled") == "false":
        raise TunegraphError(
            "This server has HTTP and HTTPS turned off, so it serves no Neo4j Browser. "
            "Set server.http.enabled=true, or connect to it from Neo4j Desktop."
        )
    scheme = "https" if encrypted else "http"
    _, _, port = settings.get(f"server.{scheme}.advertised_address", "").rpartition(":")
    return f"{scheme}://{_host(uri)}:{port if port.isdigit() else _DEFAULT_PORTS[scheme]}/browser/"


def open_page(url: str) -> bool:
    """Whether a web browser took the page. Without a display, Python would pick a text one."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    if sys.platform not in ("darwin", "win32") and not any(map(os.environ.get, displays)):
        return False
    return webbrowser.open(url)


def _settings(database: Database) -> dict[str, str]:
    """Empty for a login that may not see them, which then gets the default port."""
    try:
        return {row["name"]: row["value"] or "" for row in database.read("server/browser-settings")}
    except TunegraphError:
        return {}


def _login(address: Address) -> str:
    parts = urlsplit(address.uri)
    server = f"{_host(address.uri)}:{parts.port or _BOLT_PORT}"
    fields = {"dbms": f"{parts.scheme}://{address.username}@{server}", "db": address.database}
    return urlencode({name: value for name, value in fields.items() if value}, safe=":/@")


def _host(uri: str) -> str:
    host = urlsplit(uri).hostname or "localhost"
    if host in _LOOPBACK_NAMES:
        return "localhost"
    return f"[{host}]" if ":" in host else host


def _offer_guide(home: Home) -> None:
    folder = home.path / "browser"
    home.create()
    with disk_errors(f"Cannot write the guide to {folder}"):
        guide.write(folder)
    log.info(
        "This server does not load tunegraph's guide and style. They are in %s, "
        "and docs/exploring.md says how to add them.",
        folder,
    )
