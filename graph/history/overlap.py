"""Counting a play once, however many exports report it."""

import pandas as pd

from tunegraph.graph.text import match_key

_SONG = ["artist_key", "track_key"]
_CLOCKS_DIFFER_SECONDS = 60


def distinct_plays(*tables: pd.DataFrame) -> pd.DataFrame:
    """All the plays in order of time, each once and with the most that any table knows of it.

    Two rows are one play when they are of the same song at the same time. Different songs at one
    time are different plays.
    """
    plays = pd.concat(tables, ignore_index=True)
    columns = list(plays.columns)
    plays = plays.assign(
        artist_key=match_keys(plays["artist"]),
        track_key=match_keys(plays["track"]),
        minute=plays["time"] // 60,
        # One exporter drops commas and quotes from names, and others give no album or id.
        detail=sum(plays[name].str.len() for name in ("artist", "track", "album", "artist_mbid")),
    )
    plays = plays.sort_values(["time", "detail", *columns[1:]], ascending=False)
    plays = plays.drop_duplicates(["time", *_SONG])
    # Some exports know only the minute. Sorted latest first, such a row ends its minute.
    is_rounded = (plays["time"] % 60 == 0) & plays.duplicated(["minute", *_SONG])
    plays = _without_scrobbled_streams(plays[~is_rounded])
    return plays[columns].iloc[::-1].reset_index(drop=True)


def match_keys(names: "pd.Series[str]") -> "pd.Series[str]":
    return names.map({name: match_key(name) for name in names.unique()}).astype("str")


def _without_scrobbled_streams(plays: pd.DataFrame) -> pd.DataFrame:
    """Spotify dates a play by its end, and a scrobble of the same play by its start."""
    is_stream = plays["seconds_played"].notna()
    streams = plays[is_stream].assign(start=lambda rows: rows["time"] - rows["seconds_played"])
    scrobbles = plays.loc[~is_stream, _SONG].assign(start=plays["time"][~is_stream], found=True)
    if streams.empty or scrobbles.empty:
        return plays
    paired = pd.merge_asof(
        streams.reset_index(names="row").sort_values("start"),
        scrobbles.sort_values("start"),
        on="start",
        by=_SONG,
        direction="nearest",
        tolerance=_CLOCKS_DIFFER_SECONDS,
    )
    return plays.drop(paired.loc[paired["found"].notna(), "row"])
