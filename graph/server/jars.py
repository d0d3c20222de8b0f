"""Neo4j's jars: fetched by their Maven coordinates, checked, and kept in one cache for all homes.

Neo4j is under the GPL, so it is fetched for the user and never shipped.
"""

import hashlib
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home, cache_folder
from tunegraph.graph.progress import log, step

NEO4J_VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"
ROOTS = (f"org.neo4j:neo4j:{NEO4J_VERSION}", f"org.neo4j.client:neo4j-browser:{BROWSER_VERSION}")
LIST = Path(__file__).parent / "assets" / "jars.txt"

_PARALLEL_DOWNLOADS = 8
_ATTEMPTS = 3
_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Jar:
    checksum: str
    size: int
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def filename(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"

    def is_at(self, path: Path) -> bool:
        return path.is_file() and sha256(path) == self.checksum


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def listed() -> list[Jar]:
    """The jars that the server needs, as `scripts/list_jars.py` recorded them."""
    rows = (line.split() for line in LIST.read_text().splitlines())
    return [Jar(checksum, int(size), *name.split(":")) for checksum, size, name in rows]


def cache() -> Path:
    """The folder for the jars, and for whatever is made from them."""
    return cache_folder().expanduser().resolve() / f"neo4j-{NEO4J_VERSION}"


def fetch(jars: Sequence[Jar]) -> list[Path]:
    """The paths of these jars. Any that is missing or damaged is downloaded first."""
    folder = cache()
    paths = {jar: folder / jar.filename for jar in jars}
    if missing := [jar for jar in jars if not jar.is_at(paths[jar])]:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with Home(folder).lock("download", "another download of Neo4j"):
                _download_all([jar for jar in missing if not jar.is_at(paths[jar])], folder)
        except OSError as error:
            raise TunegraphError(
                f"Cannot keep Neo4j in {folder}: {error.strerror}. "
                "Make room there, or name another folder in TUNEGRAPH_CACHE."
            ) from error
    return list(paths.values())


def _download_all(jars: Sequence[Jar], folder: Path) -> None:
    if not jars:
        return
    size = sum(jar.size for jar in jars)
    log.info("Downloading Neo4j Community %s (GPL-3.0), %.0f MB.", NEO4J_VERSION, size / 1e6)
    partial = folder / "partial"
    shutil.rmtree(partial, ignore_errors=True)
    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    try:
        with step("Downloading Neo4j", size) as advance:
            downloads = {pool.submit(_download, jar, partial, folder): jar for jar in jars}
            for download in as_completed(downloads):
                download.result()
                advance(downloads[download].size)
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(partial, ignore_errors=True)


def _download(jar: Jar, partial: Path, folder: Path) -> None:
    """Download under `partial`, so that only a whole, checked jar ever reaches `folder`."""
    import requests
    from jgo.maven import MavenContext

    mirror = os.environ.get("TUNEGRAPH_MAVEN_MIRROR")
    maven = MavenContext(
        repo_cache=partial,
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=_TIMEOUT_SECONDS,
    )
    artifact = maven.project(jar.group, jar.artifact).at_version(jar.version)
    artifact = artifact.artifact(jar.classifier)
    for _ in range(_ATTEMPTS):
        artifact.cached_path.unlink(missing_ok=True)
        try:
            path = artifact.resolve()
        except requests.RequestException as error:
            cause = f"the connection failed ({type(error).__name__})"
        except RuntimeError:
            cause = "the Maven repository did not supply it"
        else:
            if jar.is_at(path):
                path.replace(folder / jar.filename)
                return
            cause = "what arrived has the wrong checksum"
    raise TunegraphError(
        f"Cannot download {jar.filename}, a part of Neo4j: {cause}. Check the network and run "
        "the command again, name a Maven mirror in TUNEGRAPH_MAVEN_MIRROR, "
        "or name a Neo4j server of your own in NEO4J_URI."
    )
