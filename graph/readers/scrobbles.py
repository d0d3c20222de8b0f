"""Last.fm exports: four columns with no header, or eight with one."""

import re
from collections.abc import Sequence
from statistics import median_low

import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.columns import header_key
from tunegraph.graph.readers.columns_values import read_times
from tunegraph.graph.readers.delimited import read_table
from tunegraph.graph.readers.files import Member
from tunegraph.graph.readers.plays import Play, Plays

NAME = "Last.fm"

_FOUR_COLUMNS = ("artist", "album", "track", "date")
_TIMES = ("uts", "utc_time", "date", "time", "timestamp")
_TEXTS = ("artist", "track", "album", "artist_mbid")

_DATE = r'"?\d{1,2} [A-Z][a-z]{2} \d{4},? \d\d:\d\d"?'
_THREE_CELLS = r'(?:(?:"[^"\r\n]*"|[^,;\t\r\n]*)[,;\t]){3}'
_FOUR_COLUMN_OPENING = re.compile(
    rf'\s*+(?:{_THREE_CELLS}(?:"")?[\r\n]\s*+)*+{_THREE_CELLS}{_DATE}'
)
_EIGHT_COLUMN_HEADER = re.compile(r"(?im)^(?!.*user).{0,200}\buts\W+utc_time\b")


def recognises(head: str) -> bool:
    return bool(_FOUR_COLUMN_OPENING.match(head) or _EIGHT_COLUMN_HEADER.search(head[:2000]))


def read(member: Member, encoding: str | None) -> Plays:
    # Where there is plainly no header, a track called "Time" must not be taken for one.
    known = () if _FOUR_COLUMN_OPENING.match(member.head(encoding)) else _TIMES + _TEXTS
    table = read_table(member, encoding=encoding, known=known, headerless=_four_columns)
    headings = {header_key(str(heading)): str(heading) for heading in table.cells}
    found = {name: headings.get(header_key(name)) for name in _TIMES + _TEXTS}
    time = next(filter(None, (found[name] for name in _TIMES)), None)
    if not (time and found["artist"] and found["track"]):
        raise TunegraphError(
            f"{member} is not an export from Last.fm, ListenBrainz or Spotify, and has no columns "
            "called artist, track and date. Add a header that names them, or leave out --user to "
            "load it as a data set."
        )
    if "user" in headings and table.cells[headings["user"]].nunique() > 1:
        raise TunegraphError(f"{member} holds several users' plays. Load it without --user.")

    cells = table.cells.copy()
    # Each distinct spelling of a date is slow to parse unless the format is given.
    usual = pd.to_datetime(cells[time], format="%d %b %Y %H:%M", errors="coerce")
    table.cells[time] = usual.astype("str").fillna(cells[time])
    texts = (cells[column] if (column := found[name]) else [""] * len(cells) for name in _TEXTS)
    plays = Plays.collect(map(Play, read_times(table, time), *texts))
    return Plays(plays.table, plays.skipped + table.skipped, table.notes)


def _four_columns(rows: list[list[str]]) -> Sequence[str] | None:
    """The columns of rows whose fourth cell is empty or looks like a date."""
    width = median_low(map(len, rows))
    dates = [row[3] for row in rows if len(row) == width >= len(_FOUR_COLUMNS)]
    if not dates or not all(re.search(r"^$|\d\D+\d|\d{9}", date) for date in dates[:3]):
        return None
    return [*_FOUR_COLUMNS, *(f"column {n + 1}" for n in range(len(_FOUR_COLUMNS), width))]
