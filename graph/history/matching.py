"""Finding the artists, albums and tracks of a person's plays in the loaded catalogue."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from tunegraph.graph.database import Reader
from tunegraph.graph.history.overlap import match_keys
from tunegraph.graph.text import is_placeholder, match_key

PREFIX = "personal:"
"""Opens the id of every node that only a history brings."""

_GUESTS = re.compile(r"(?i)(?:\s[(\[]?|[(\[])(?:feat|ft|featuring)(?:\.|\s).*")
_EDITION = re.compile(
    r"(?i)(?:\s-\s|\s*[(\[])[^()\[\]]*?\b(?:remaster(?:ed)?|deluxe|expanded|anniversary)\b.*"
)
_KEY_CHARACTERS = 200  # Ids are indexed, and the index has a limit.


class Entry(NamedTuple):
    id: str
    name: str
    listeners: int


class Names:
    """Entries by name: spelled exactly, else but for case, else but for accents and punctuation."""

    _FOLDS: tuple[Callable[[str], str], ...] = (str, str.casefold, match_key)

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._by_key: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: (-entry.listeners, entry.id)):
            self._by_key[match_key(entry.name)].append(entry)

    def find(self, *spellings: str) -> list[Entry]:
        """The closest entries to the first spelling that has any, best known first."""
        for name in spellings:
            loose = self._by_key.get(match_key(name), [])
            for fold in self._FOLDS:
                if found := [entry for entry in loose if fold(entry.name) == fold(name)]:
                    return found
        return []


class Catalogue:
    """The data set's artists, and the albums and tracks of those that are asked about."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        (row,) = reader.read("history/artists")
        entries = map(Entry, row["ids"], row["names"], row["listeners"])
        self.by_id = {entry.id: entry for entry in entries if not is_placeholder(entry.name)}
        self.artists = Names(self.by_id.values())
        self._works: dict[tuple[str, str], Names] = {}

    def fetch_works(self, artists: Iterable[str]) -> None:
        for row in self._reader.read("history/works", artists=sorted(set(artists))):
            self._works[row["kind"], row["artist"]] = Names(Entry(*work) for work in row["works"])

    def find_work(self, kind: str, artist: str, title: str) -> Entry | None:
        if (works := self._works.get((kind, artist))) is None:
            return None
        plain = _EDITION.sub("", title)
        return next(iter(works.find(title, plain, _GUESTS.sub("", plain))), None)


def match_plays(plays: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """One row for each way that a track was written, with its `plays` and first `time`.

    For each of artist, album and track it has the name, `…_id`, and `…_known` for whether the
    catalogue has it. `namesakes` marks an artist who was chosen among several of the same name.
    The most played come first.
    """
    rows = (
        plays.groupby(["artist", "artist_mbid", "album", "track"], as_index=False)
        .agg(plays=("time", "size"), time=("time", "min"))
        .sort_values("plays", ascending=False, kind="stable", ignore_index=True)
    )
    rows = _match_artists(rows, catalogue)
    for kind in ("album", "track"):
        found = [
            catalogue.find_work(kind, artist, title) if title else None
            for artist, title in zip(rows["artist_id"], rows[kind], strict=True)
        ]
        under = PREFIX + rows["artist_id"].str.removeprefix(PREFIX)
        own = (under + "/" + match_keys(rows[kind]).str[:_KEY_CHARACTERS]).where(rows[kind] != "")
        known = pd.Series([entry and entry.id for entry in found], dtype="str")
        rows[f"{kind}_id"], rows[f"{kind}_known"] = known.fillna(own), known.notna()
    return rows


def _match_artists(rows: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    credits = rows.groupby(["artist", "artist_mbid"], sort=False)
    totals = credits["plays"].sum().sort_values(ascending=False, kind="stable")
    # A name belongs to the MusicBrainz id that was played most under it. Other ids are namesakes.
    usual_mbids = {match_key(name): mbid for name, mbid in totals.index[::-1] if mbid}

    candidates: dict[tuple[str, str], list[Entry]] = {}
    own_ids = {}
    for name, mbid in totals.index:
        lead = _lead_artist(name)
        is_namesake = bool(mbid) and mbid != usual_mbids[match_key(name)]
        if mbid in catalogue.by_id:
            candidates[name, mbid] = [catalogue.by_id[mbid]]
        else:
            candidates[name, mbid] = [] if is_namesake else catalogue.artists.find(name, lead)
        own_id = f"{PREFIX}~{match_key(lead)[:_KEY_CHARACTERS]}"
        own_ids[name, mbid] = f"{own_id}~{mbid}" if is_namesake else own_id
    catalogue.fetch_works(entry.id for entries in candidates.values() for entry in entries)

    matches = []
    for credit, entries in candidates.items():
        if len(entries) > 1:
            entries = _by_shared_titles(entries, credits.get_group(credit), catalogue)
        id_, name = entries[0][:2] if entries else (own_ids[credit], _lead_artist(credit[0]))
        matches.append((*credit, name, id_, bool(entries), len(entries) > 1))
    columns = ["artist", "artist_mbid", "matched_name", "artist_id", "artist_known", "namesakes"]
    rows = rows.merge(pd.DataFrame(matches, columns=columns), how="left")
    return rows.assign(artist=rows.pop("matched_name"))


def _lead_artist(credit: str) -> str:
    return _GUESTS.sub("", credit).strip() or credit


def _by_shared_titles(
    artists: list[Entry], played: pd.DataFrame, catalogue: Catalogue
) -> list[Entry]:
    """Namesakes, with the one who made the most of these albums and tracks first."""

    def shared(artist: Entry) -> int:
        titles = ((kind, title) for kind in ("album", "track") for title in set(played[kind]))
        return sum(bool(catalogue.find_work(kind, artist.id, title)) for kind, title in titles)

    return sorted(artists, key=shared, reverse=True)
