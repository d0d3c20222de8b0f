"""The node that claims a database for tunegraph, and says what it holds."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING

from tunegraph.graph.errors import TunegraphError

if TYPE_CHECKING:
    import neo4j

    from tunegraph.graph.database import Reader

FORMAT = 1
"""The version of the graph model that this release reads and writes."""

NO_DATA = (
    "No data set is loaded. Run `tunegraph load lastfm` for real listeners, `tunegraph load FILE` "
    "for your own, or `tunegraph demo` for a sample."
)


class HomeHasData(TunegraphError):
    """A load was refused because it would mix with, or replace, the data that is there."""


@dataclass(frozen=True)
class Marker:
    format: int
    revision: int
    """Counts the writes that tunegraph has committed."""
    dataset: str = ""
    """An id that changes when the data set is replaced. Empty before the first load."""
    source: str = ""
    """Where the data came from, in words for people."""
    is_sample: bool = False
    ratings_roll_up: bool = False
    scale: float = 0.0
    """The top of the scale that the source's ratings were on, or 0 where none was chosen."""
    fingerprint: str = ""
    """A hash of the facts that the data set began with."""
    unfinished: str = ""
    """Names the load that is under way in batches, or that was cut short."""
    adding: str = ""
    """The hash of the facts that the unfinished load adds. Empty if it replaces the data set."""

    def properties(self) -> dict[str, object]:
        """What a load sets on the node. Empty text is left off, and the lock counts revisions."""
        values = {name: None if value == "" else value for name, value in asdict(self).items()}
        del values["revision"]
        return values

    def require_finished(self) -> None:
        if self.unfinished:
            raise TunegraphError(
                "A load into this database is under way or was cut short, so its data is not "
                "whole. Wait for it, or run the same `tunegraph load` again to complete it."
            )


def parse_marker(records: "list[neo4j.Record]") -> Marker | None:
    """Check what a query found under the marker's label."""
    if not records:
        return None
    found = records[0]["marker"]
    version = found.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise TunegraphError(
            f"This graph has format {version}, and this release reads format {FORMAT}. "
            "It was left untouched. Upgrade tunegraph to open it."
        )
    known = {field.name: field.type for field in fields(Marker) if field.name in found}
    typed = all(type(found[name]) is expected for name, expected in known.items())
    if len(records) > 1 or version != FORMAT or "revision" not in known or not typed:
        raise TunegraphError(
            "This graph's Tunegraph node, which holds its format version, is corrupt. It was left "
            "untouched. Restore a backup with `tunegraph db restore`, or use another home."
        )
    return Marker(**{name: found[name] for name in known})


def read_marker(reader: "Reader") -> Marker | None:
    """The marker, or None where no data set has been loaded. A newer or corrupt one is refused."""
    marker = parse_marker(reader.read("schema/marker"))
    return marker if marker and marker.dataset else None


def require_data(reader: "Reader") -> Marker:
    """The marker of a whole data set."""
    if (marker := read_marker(reader)) is None:
        raise TunegraphError(NO_DATA)
    marker.require_finished()
    return marker
