"""One person's plays, as every reader of an export gives them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from tunegraph.graph.text import is_placeholder

COLUMNS = {
    "time": "float64",
    "artist": "str",
    "track": "str",
    "album": "str",
    "artist_mbid": "str",
    "seconds_played": "float64",
}
MAX_NAME_CHARACTERS = 500

_UNTITLED = "[untitled]"
LATEST_TIME = 1e11


class Play(NamedTuple):
    """Missing text is empty, and a missing number is NaN."""

    time: float
    """Seconds since 1970: when the play began or, where `seconds_played` is known, ended."""
    artist: str
    track: str
    album: str = ""
    artist_mbid: str = ""
    seconds_played: float = float("nan")


@dataclass
class Plays:
    """A table with the columns of `Play`, and an account of how it was read."""

    table: pd.DataFrame
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def collect(cls, rows: Iterable[Play | str]) -> "Plays":
        """Gather plays. In place of a row that is no play stands the cause."""
        plays = []
        skipped: Counter[str] = Counter()
        for row in rows:
            if isinstance(row, str):
                skipped[row] += 1
            elif fault := _fault(row):
                skipped[fault] += 1
            else:
                plays.append(row if row.track else row._replace(track=_UNTITLED))
        return cls(pd.DataFrame(plays, columns=list(COLUMNS)).astype(COLUMNS), skipped)


def _fault(play: Play) -> str | None:
    if not play.artist:
        return "no artist"
    if is_placeholder(play.artist):
        return "a placeholder for an artist, such as Various Artists"
    if not 0 <= play.time < LATEST_TIME:
        return "no readable date"
    if max(map(len, (play.artist, play.track, play.album, play.artist_mbid))) > MAX_NAME_CHARACTERS:
        return f"a name of over {MAX_NAME_CHARACTERS} characters"
    return None
