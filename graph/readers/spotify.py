"""Spotify exports: the account data's last year, or the extended streaming history."""

from datetime import UTC, datetime
from math import nan
from typing import Any

from tunegraph.graph.readers.files import Member
from tunegraph.graph.readers.json_values import read_json_values, records_in
from tunegraph.graph.readers.plays import Play, Plays, as_name

NAME = "Spotify"

_SHORTEST_LISTEN_SECONDS = 30
# Only these keys are ever read. The extended history also holds IP addresses and devices.
_ACCOUNT_KEYS = ("endTime", "msPlayed", "artistName", "trackName", "albumName")
_EXTENDED_KEYS = (
    "ts",
    "ms_played",
    "master_metadata_album_artist_name",
    "master_metadata_track_name",
    "master_metadata_album_album_name",
)


def recognises(head: str) -> bool:
    return any(
        all(f'"{key}"' in head for key in keys[:2]) for keys in (_ACCOUNT_KEYS, _EXTENDED_KEYS)
    )


def read(member: Member, encoding: str | None) -> Plays:
    values = read_json_values(member, encoding)
    return Plays.collect(_play(row) for value in values for row in records_in(value))


def _play(row: Any) -> Play | str:
    if not isinstance(row, dict):
        return "not a listen"
    ended, milliseconds, *texts = map(row.get, _EXTENDED_KEYS if "ts" in row else _ACCOUNT_KEYS)
    artist, track, album = map(as_name, texts)
    if not (artist or track):
        return "a podcast, an audiobook or a video"
    if not isinstance(milliseconds, float):
        return "no playing time"
    if not milliseconds >= 1000 * _SHORTEST_LISTEN_SECONDS:
        return f"played for under {_SHORTEST_LISTEN_SECONDS} seconds"
    return Play(_seconds(ended), artist, track, album, seconds_played=milliseconds / 1000)


def _seconds(text: Any) -> float:
    try:
        time = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        return nan
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
