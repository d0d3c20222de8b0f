"""Spotify exports: the account data's last year, or the extended streaming history."""

from datetime import UTC, datetime
from math import isnan, nan
from typing import Any

from tunegraph.graph.readers.files import Member
from tunegraph.graph.readers.json_values import (
    as_name,
    as_number,
    has_keys,
    read_json_values,
    records_in,
)
from tunegraph.graph.readers.plays import Play, Plays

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
    return has_keys(head, *_ACCOUNT_KEYS[:2]) or has_keys(head, *_EXTENDED_KEYS[:2])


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
    if isnan(seconds := as_number(milliseconds) / 1000):
        return "no playing time"
    if seconds < _SHORTEST_LISTEN_SECONDS:
        return f"played for under {_SHORTEST_LISTEN_SECONDS} seconds"
    return Play(_time(ended), artist, track, album, seconds_played=seconds)


def _time(text: Any) -> float:
    try:
        time = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        return nan
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
