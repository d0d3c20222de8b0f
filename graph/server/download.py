"""Downloading jars from a Maven repository, several at a time."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import requests
from jgo.maven import MavenContext
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.server.jars import Jar

_PARALLEL_DOWNLOADS = 8
_ATTEMPTS = 2
_TIMEOUT_SECONDS = (5, 30)  # To connect, and between bytes.
_CHUNK_BYTES = 2**16
_WHEN_BUSY = Retry(
    total=4,
    connect=0,
    read=0,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=0.5,
    raise_on_status=False,
)


def download(jars: Sequence[Jar], folder: Path, advance: Callable[[float], None]) -> None:
    """Only a whole jar with the right checksum gets its name in `folder`."""
    with requests.Session() as session, ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_WHEN_BUSY))
        downloader = _Downloader(session, folder, advance)
        try:
            largest_first = sorted(jars, key=lambda jar: -jar.size)
            for task in as_completed([pool.submit(downloader.get, jar) for jar in largest_first]):
                task.result()
        finally:
            downloader.abandoned.set()
            pool.shutdown(cancel_futures=True)


def _url(jar: Jar) -> str:
    """jgo locates the jar, but its own download opens two new connections for each one."""
    maven = MavenContext()
    default, *_ = maven.remote_repos.values()
    repository = os.environ.get("TUNEGRAPH_MAVEN_MIRROR", "").rstrip("/") or default
    component = maven.project(jar.group, jar.artifact).at_version(jar.version)
    return f"{repository}/{component.path_prefix.as_posix()}/{jar.filename}"


class _Downloader:
    def __init__(
        self, session: requests.Session, folder: Path, advance: Callable[[float], None]
    ) -> None:
        self.abandoned = threading.Event()
        self._session = session
        self._folder = folder
        self._advance = advance

    def get(self, jar: Jar) -> None:
        partial = self._folder / f"{jar.filename}.partial"
        try:
            for _ in range(_ATTEMPTS):
                cause = self._attempt(jar, partial)
                if self.abandoned.is_set():
                    return
                if not cause:
                    partial.replace(self._folder / jar.filename)
                    return
        finally:
            partial.unlink(missing_ok=True)
        raise TunegraphError(
            f"Cannot download {jar.filename}, a part of Neo4j: {cause}. Check the network and run "
            "the command again, name a Maven mirror in TUNEGRAPH_MAVEN_MIRROR, "
            "or name a Neo4j server of your own in NEO4J_URI."
        )

    def _attempt(self, jar: Jar, partial: Path) -> str | None:
        """What went wrong, if anything. It never quotes the URL, which may hold a login."""
        try:
            with (
                self._session.get(_url(jar), stream=True, timeout=_TIMEOUT_SECONDS) as response,
                partial.open("wb") as file,
            ):
                if not response.ok:
                    return f"the repository answered with status {response.status_code}"
                for chunk in response.iter_content(_CHUNK_BYTES):
                    self._advance(file.write(chunk))
                    if self.abandoned.is_set() or file.tell() > jar.size:
                        break
        except requests.RequestException as error:
            return f"the connection failed ({type(error).__name__})"
        return None if jar.is_at(partial) else "what arrived has the wrong checksum"
