"""Neo4j's jars: fetched by their Maven coordinates, checked, and kept in one cache for all homes.

Neo4j is under the GPL, so it is fetched for the user and never shipped.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home, cache_folder
from tunegraph.graph.progress import log, step

NEO4J_VERSION = "5.26.30"
BROWSER_VERSION = "5.24.0"
ROOTS = (f"org.neo4j:neo4j:{NEO4J_VERSION}", f"org.neo4j.client:neo4j-browser:{BROWSER_VERSION}")
LIST = Path(__file__).parent / "assets" / "jars.txt"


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

    @property
    def is_browser(self) -> bool:
        return self.artifact == "neo4j-browser"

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


def fetch(jars: Sequence[Jar]) -> dict[Jar, Path]:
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
    return paths


def _download_all(jars: Sequence[Jar], folder: Path) -> None:
    if not jars:
        return
    from tunegraph.graph.server.download import download

    size = sum(jar.size for jar in jars)
    log.info("Downloading Neo4j Community %s (GPL-3.0), %.0f MB.", NEO4J_VERSION, size / 1e6)
    with step("Downloading Neo4j", size) as advance:
        download(jars, folder, advance)
