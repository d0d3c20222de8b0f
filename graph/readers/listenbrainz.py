"""ListenBrainz exports: listens as JSON Lines, a JSON array, or an answer of its API."""

from collections.abc import Iterator
from typing import Any

from tunegraph.graph.readers.files import Member
from tunegraph.graph.readers.json_values import (
    as_name,
    as_number,
    has_keys,
    read_json_values,
    records_in,
)
from tunegraph.graph.readers.plays import LATEST_TIME, Play, Plays

NAME = "ListenBrainz"


def recognises(head: str) -> bool:
    return has_keys(head, "listened_at", "track_metadata")


def read(member: Member, encoding: str | None) -> Plays:
    return Plays.collect(map(_play, _listens(member, encoding)))


def _listens(member: Member, encoding: str | None) -> Iterator[Any]:
    for value in read_json_values(member, encoding):
        yield from records_in(_at(value, "payload", "listens") or value)


def _play(listen: Any) -> Play | str:
    track, time = _at(listen, "track_metadata"), as_number(_at(listen, "listened_at"))
    if not isinstance(track, dict):
        return "not a listen"
    mbids = _at(track, "mbid_mapping", "artist_mbids")
    return Play(
        time / 1000 if time >= LATEST_TIME else time,  # Some tools write milliseconds.
        as_name(track.get("artist_name")),
        as_name(track.get("track_name")),
        as_name(track.get("release_name")),
        # Several ids belong to a joint credit, and none of them stands for the whole name.
        as_name(mbids[0]) if isinstance(mbids, list) and len(mbids) == 1 else "",
    )


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
