"""The nodes and catalogue links that a service's tables mention, and the node in each row."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Ints
from tunegraph.graph.kinds import ITEM_KINDS, KINDS
from tunegraph.graph.readers.columns import Columns
from tunegraph.graph.readers.tables_nodes import ABSENT, Mentions, identify

_LIST_MARKS = r"""^\[['"]|['"]\]$|^\[\]$|['"], ?['"]|;"""


class Mentioned:
    """Numbers every user and item in the tables. Unusable rows must be skipped before."""

    def __init__(self, tables: list[Columns]) -> None:
        self._tables = tables
        self._numbers: dict[tuple[Columns, str], Ints] = {}
        self._genres: list[tuple[Columns, Ints, Ints]] = []
        self.items = pd.DataFrame(columns=["kind", "id", "name"], dtype="str")
        self.users = self._identify("user", "friend")
        for kind in reversed(ITEM_KINDS):  # Artists first: they are part of what a title means.
            self._add_items(kind, self._identify(kind, first=len(self.items)))
        self._add_genres()

    def numbers(self, table: Columns, thing: str) -> Ints:
        """For each row, the number of its user, friend, track, album or artist, or `ABSENT`."""
        absent = np.broadcast_to(np.int32(ABSENT), len(table.table.cells))
        return self._numbers.get((table, thing), absent)

    def subjects(self, table: Columns) -> Ints:
        """For each row, the number of the finest item in it, which is what the row is about."""
        finest = self.numbers(table, KINDS[0])
        for kind in KINDS[1:]:
            finest = np.where(finest == ABSENT, self.numbers(table, kind), finest)
        return finest

    def links(self) -> pd.DataFrame:
        found = pd.concat([_pairs(np.array([], np.int32), np.array([], np.int32)), *self._links()])
        return found.drop_duplicates()

    def _links(self) -> Iterator[pd.DataFrame]:
        for table in self._tables:
            track, album, artist = (self.numbers(table, kind) for kind in ITEM_KINDS)
            yield _pairs(track, album)
            yield _pairs(track, artist)
            yield _pairs(album[track == ABSENT], artist[track == ABSENT])
            # An album whose tracks have different artists is a compilation, and by none of them.
            yield _pairs(album, artist).drop_duplicates("item", keep=False)
        is_genre = (self.items["kind"] == "genre").to_numpy()
        for table, rows, genres in self._genres:
            pairs = _pairs(self.subjects(table)[rows], genres)
            yield pairs[~is_genre[pairs["item"]]]

    def _identify(self, *things: str, first: int = 0) -> pd.DataFrame:
        places = [(table, thing) for table in self._tables for thing in things if table.has(thing)]
        nodes, numbers = identify(things[0], [self._mentions(*place) for place in places])
        for place, number in zip(places, numbers, strict=True):
            self._numbers[place] = np.where(number == ABSENT, number, number + first)
        return nodes

    def _mentions(self, table: Columns, thing: str) -> Mentions:
        artists = None
        if thing in ("track", "album") and table.has("artist"):
            ids = pd.Categorical.from_codes(
                self.numbers(table, "artist") + 1,
                pd.Index(["", *self.items["id"][self.items["kind"] == "artist"]]),
            )
            artists = pd.Series(ids, table.table.cells.index)
        return Mentions(
            table.table, table.cells(f"{thing}_id"), table.cells(f"{thing}_name"), artists
        )

    def _add_items(self, kind: str, nodes: pd.DataFrame) -> None:
        self.items = pd.concat([self.items, nodes.assign(kind=kind)], ignore_index=True)

    def _add_genres(self) -> None:
        """Genres that are rated keep their ids. Those listed in cells merge across letter case."""
        first = len(self.items)
        rated = self._identify("genre", first=first)
        listed = [
            (table, split_cells(table.table.cells[column]))
            for table in self._tables
            for column in table.genres
        ]
        counts = [cells.value_counts() for _, cells in listed]
        spellings = pd.concat([pd.Series(dtype="int64"), *counts]).groupby(level=0).sum()
        commonest_first = spellings.sort_values(ascending=False, kind="stable").index
        ids = list(rated["id"])
        number_of = {genre.casefold(): first + n for n, genre in enumerate(ids)}
        for spelling in commonest_first:
            if number_of.setdefault(spelling.casefold(), first + len(ids)) == first + len(ids):
                ids.append(spelling)
        self._add_items(
            "genre", pd.DataFrame({"id": pd.Series(ids, dtype="str"), "name": rated["name"]})
        )
        for table, cells in listed:
            numbers = np.array([number_of[name.casefold()] for name in cells.cat.categories], int)
            self._genres.append((table, cells.index.to_numpy(), numbers[cells.cat.codes]))


def split_cells(cells: pd.Series) -> pd.Series:
    """The values in cells like `a|b`, `a; b` or `['a', 'b']`, indexed by their row's position."""
    codes, distinct = pd.factorize(cells)
    lists = pd.Series(distinct).str.replace(_LIST_MARKS, "|", regex=True).str.split("|")
    values = lists.explode().astype("str").str.strip()
    listed = values[values != ""].astype("category").rename("value")
    return pd.DataFrame({"cell": codes}).join(listed, on="cell", how="inner")["value"]


def _pairs(items: Ints, parents: Ints) -> pd.DataFrame:
    both = (items != ABSENT) & (parents != ABSENT)
    return pd.DataFrame({"item": items[both], "parent": parents[both]}).drop_duplicates()
