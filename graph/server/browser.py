"""What the server needs in order to serve Neo4j Browser."""

import json
import zipfile
from hashlib import sha256
from pathlib import Path

from tunegraph.graph.server import guide
from tunegraph.graph.server.files import remove
from tunegraph.graph.server.ports import Ports

_FOLDER = "tunegraph"


def url(ports: Ports) -> str:
    """Browser fetches a guide or a style from `localhost`, but not from 127.0.0.1."""
    return f"http://localhost:{ports.http}/browser/"


def classpath(server_folder: Path, browser_jar: Path) -> list[Path]:
    """The end of the classpath: a copy of Browser with our guide and style added.

    All of Browser comes from the first entry that holds `browser/`, so they cannot go beside it.
    It is a folder, since Neo4j serves nothing from a jar whose path has a space.
    """
    files = guide.files()
    version = sha256(json.dumps([browser_jar.name, files]).encode()).hexdigest()[:16]
    copy = server_folder / f"browser-{version}"
    if not copy.exists():
        for stale in server_folder.glob("browser-*"):
            remove(stale)
        draft = server_folder / "browser-draft"
        with zipfile.ZipFile(browser_jar) as jar:
            jar.extractall(draft)
        (draft / "browser" / _FOLDER).mkdir()
        for name, text in files.items():
            (draft / "browser" / _FOLDER / name).write_text(text, encoding="utf-8")
        draft.replace(copy)
    return [copy]


def settings(ports: Ports, guide_server: str = "") -> dict[str, str]:
    """Our guide and style at login, and a policy that lets Browser reach nothing else.

    `guide_server` has the two files, where the server's own copy of Browser does not.
    """
    folder = guide_server or url(ports) + _FOLDER
    at_login = [
        "config autoComplete: false",  # Otherwise a picture gains every edge among its nodes.
        f"style {folder}/{guide.STYLE}",
        f"guide {folder}/{guide.GUIDE}",
    ]
    bolt = f"ws://localhost:{ports.bolt} ws://127.0.0.1:{ports.bolt}"
    policy = [
        "default-src 'self'",
        "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data:",
        "font-src 'self' data:",
        "worker-src 'self' blob:",
        f"connect-src 'self' {bolt} {guide_server}".rstrip(),
        "frame-ancestors 'none'",
    ]
    return {
        "browser.post_connect_cmd": "; ".join(at_login),
        "dbms.security.http_static_content_security_policy_header": "; ".join(policy),
    }
