"""What a load may do to the data that is there: nothing, add to it, or take its place."""

import uuid
from dataclasses import dataclass
from dataclasses import replace as with_fields

from tunegraph.graph.database import Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.marker import HomeHasData, Marker
from tunegraph.graph.progress import log
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.text import printable
from tunegraph.graph.writes.combining import fingerprint
from tunegraph.graph.writes.handmade import unusual_edits
from tunegraph.graph.writes.personal import PersonalPart


@dataclass(frozen=True)
class Load:
    """A load that may go ahead, with the marker as it is and as it will be."""

    dataset: Dataset
    fingerprint: str
    before: Marker
    after: Marker
    deletes: int = 0
    """The number of old nodes and relationships that must go."""
    replaces_sample: bool = False
    """Whether they are only the sample, as it came."""

    @property
    def adds(self) -> bool:
        return self.after.dataset == self.before.dataset

    @property
    def size(self) -> float:
        """Roughly how many nodes and relationships it creates and deletes, derived ones too."""
        data = self.dataset
        return (
            self.deletes
            + sum(map(len, (data.users, data.items, data.tags, data.links, data.friendships)))
            + len(data.listens) * (3 if len(data.links) else 2)
            + len(data.ratings) * (2 if self.after.ratings_roll_up else 1)
            + len(data.taggings) * 1.5
        )


def decide(
    reader: Reader, marker: Marker, reading: Reading, digest: str, *, replace: bool, add: bool
) -> Load | None:
    """The load to do, or None where the same facts are loaded already."""
    if not (replace or marker.dataset) and has_own_changes(reader):
        raise HomeHasData(
            "This home has a listening history with changes of yours, which a first data set "
            "would delete. Give --replace to load it and keep only the export's plays, or "
            "another --home."
        )
    if replace or not marker.dataset:
        return _replacement(reader, marker, reading, digest)
    if marker.unfinished:
        if digest != (marker.adding or marker.fingerprint):
            raise HomeHasData(
                "Another load into this database is under way or was cut short. Run that one "
                "again to complete it, or give --replace to load this data in its place."
            )
        return (_addition if marker.adding else _replacement)(reader, marker, reading, digest)
    if add:
        return _addition(reader, marker, reading, digest)
    if digest == marker.fingerprint:
        log.info("This data is loaded already, so nothing was changed.")
        return None
    if marker.is_sample and _is_untouched(reader, marker):
        log.info("This data takes the sample's place.")
        return with_fields(_replacement(reader, marker, reading, digest), replaces_sample=True)
    edited = ", with changes of yours" if marker.is_sample else ""
    raise HomeHasData(
        f"This home already holds {printable(marker.source)}{edited}. Give --replace to delete "
        "that and load this, --add if these are more rows with the same ids, or another --home."
    )


def has_own_changes(reader: Reader) -> bool:
    """Whether a graph with no data set holds anything that its histories would not bring back."""
    # A friendship is the one change that needs no item, and so touches no history.
    return PersonalPart.read(reader).has_edits or reader.read("write/any-friendship")[0]["found"]


def _replacement(reader: Reader, marker: Marker, reading: Reading, digest: str) -> Load:
    after = Marker(
        format=marker.format,
        revision=marker.revision,
        dataset=uuid.uuid4().hex,
        source=reading.source,
        is_sample=reading.is_sample,
        ratings_roll_up=bool(reading.dataset.ratings_roll_up),
        scale=float(reading.scale or 0),
        fingerprint=digest,
    )
    return Load(reading.dataset, digest, marker, after, reader.read("write/size")[0]["size"])


def _addition(reader: Reader, marker: Marker, reading: Reading, digest: str) -> Load:
    dataset = reading.dataset
    personal = [record["id"] for record in reader.read("write/personal-users")]
    if clashes := dataset.users["id"][dataset.users["id"].isin(personal)].tolist():
        raise TunegraphError(
            f"These rows have a user {printable(clashes[0])}, which is the name of a personal "
            "history here. Rename that user in the file, or `tunegraph remove user` first."
        )
    present = {record["label"] for record in reader.read("schema/labels-in-use")}
    played = {*dataset.listens["item"].unique(), *dataset.ratings["item"].unique()}
    for kind in dataset.items["kind"].take(list(played)).unique():
        if LABELS[kind] not in present:
            log.warning("These rows are of %ss, which the data set had none of. See --kind.", kind)
    scale = marker.scale or float(reading.scale or 0)
    # The first ratings of a data set decide how they are read, whichever load brings them.
    rolls_up = marker.ratings_roll_up or (
        bool(dataset.ratings_roll_up) and not reader.read("write/has-ratings")[0]["hasRatings"]
    )
    after = with_fields(marker, unfinished="", adding="", scale=scale, ratings_roll_up=rolls_up)
    return Load(dataset, digest, marker, after)


def _is_untouched(reader: Reader, marker: Marker) -> bool:
    """Judged by the facts themselves, so that edits made by hand count too."""
    return (
        not any(unusual_edits(reader))
        and fingerprint(extract(reader, times=True)) == marker.fingerprint
        and not PersonalPart.read(reader).has_edits
    )
