"""Which cells of a service's tables mean the same user, item or tag."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tunegraph.graph.arrays import Ints
from tunegraph.graph.readers.text_table import TextTable, shown

ABSENT = -1
"""The node number of a row that mentions none."""


@dataclass(frozen=True)
class Mentions:
    """One table's cells for one sort of node, indexed by line. A missing column is None."""

    table: TextTable
    ids: pd.Series | None
    names: pd.Series | None
    artists: pd.Series | None = None
    """The id of each row's artist, which tells apart albums and tracks of one title."""


def identify(thing: str, sources: Sequence[Mentions]) -> tuple[pd.DataFrame, list[Ints]]:
    """The nodes, with `id` and `name`, and for each source the node number of each of its rows."""
    if not sources:
        return pd.DataFrame(columns=["id", "name"], dtype="str"), []
    parts, codes = zip(*map(_distinct, sources), strict=True)
    seen = pd.concat(parts, keys=range(len(parts)), names=["source", "line"]).reset_index()
    seen["key"] = seen["id"].where(seen["has_ids"], seen["name"])
    _match_float_spellings(thing, seen, sources)
    ids = _node_ids(thing, seen, sources)
    numbers, node_ids = pd.factorize(ids.mask(ids == ""))

    names = seen["name"].mask((seen["name"] == "") | (seen["name"] == ids))
    by_node = names.groupby(ids)
    nodes = pd.DataFrame({"id": node_ids, "name": by_node.first().reindex(node_ids).array})
    if renamed := int((by_node.nunique() > 1).sum()):
        sources[0].table.note(
            f"{thing} ids with several names, of which the first is kept: {renamed:,}."
        )
    by_source = np.split(numbers.astype(np.int32), np.cumsum([len(part) for part in parts]))
    return nodes, [number[code] for number, code in zip(by_source, codes, strict=False)]


def _distinct(source: Mentions) -> tuple[pd.DataFrame, Ints]:
    """Each different mention once, and which of them each row makes."""
    given = {"id": source.ids, "name": source.names, "artist": source.artists}
    cells = pd.DataFrame({name: cells for name, cells in given.items() if cells is not None})
    codes = cells.groupby(list(cells.columns), sort=False).ngroup().to_numpy(np.int32)
    distinct = cells[~pd.Series(codes).duplicated().to_numpy()].astype("str")
    return distinct.reindex(columns=list(given), fill_value="").assign(
        has_ids=source.ids is not None, has_artists=source.artists is not None
    ), codes


def _match_float_spellings(thing: str, seen: pd.DataFrame, sources: Sequence[Mentions]) -> None:
    """Read a column of ids like 12.0 as 12, but only where another column spells them so."""
    keys = seen["key"]
    for number, source in enumerate(sources):
        own = keys[(seen["source"] == number) & (keys != "")]
        whole = own.str.removesuffix(".0")
        if own.empty or not own.str.fullmatch(r"[0-9]+\.0").all():
            continue
        if _among(whole, keys).any():
            for column in ("key", "name" if source.ids is None else "id"):
                seen.loc[own.index, column] = whole
            source.table.note(f"{thing} ids such as {own.iloc[0]} lose their .0, as elsewhere.")
        else:
            source.table.note(f"{thing} ids such as {own.iloc[0]} are text, and keep their .0.")


def _node_ids(thing: str, seen: pd.DataFrame, sources: Sequence[Mentions]) -> pd.Series:
    """The given id, else the one id that goes by this name, else an id made from the name."""
    given, unidentified = seen[seen["id"] != ""], seen[(seen["id"] == "") & (seen["name"] != "")]
    names, has_artist = unidentified["name"], unidentified["artist"] != ""
    equals_an_id = _among(names, given["id"]) & ~has_artist
    # Tables with no artist column can only refer to an album or a track by a single cell.
    is_reference = _among(names, seen["key"][~seen["has_artists"]])
    _refuse_shared_titles(thing, unidentified[is_reference & has_artist], sources)

    matched = _only_id(given, unidentified, ["name", "artist"])
    matched = matched.fillna(_only_id(given, unidentified[~has_artist], ["name"]))
    matched = matched.mask(equals_an_id & ~unidentified["has_ids"])

    needs_artist = has_artist & ~is_reference
    made = names.mask(needs_artist, unidentified["artist"] + " :: " + names)
    # An artist called 311, in a row whose id cell is empty, is not the artist with the id 311.
    made = made.mask(equals_an_id & unidentified["has_ids"], "name :: " + names)
    is_shared = ~has_artist & ~equals_an_id & _among(names, given["name"])
    for rows, what in (
        (needs_artist, "are told apart by artist and title"),
        (is_shared, "whose name belongs to several ids are kept apart from those"),
    ):
        if not (examples := made[rows & matched.isna()]).empty:
            table = sources[seen["source"][examples.index[0]]].table
            table.note(f"{thing}s with no id {what}, with ids such as {shown(examples.iloc[0])}.")
    return matched.fillna(made).reindex(seen.index).fillna(seen["id"]).astype("str")


def _refuse_shared_titles(thing: str, mentions: pd.DataFrame, sources: Sequence[Mentions]) -> None:
    distinct = mentions.drop_duplicates(["name", "artist"])
    if not (shared := distinct[distinct.duplicated("name")]).empty:
        first = shared.iloc[0]
        raise sources[first["source"]].table.error(
            first["line"],
            f"{shown(first['name'])} is a {thing} of several artists, but another table names "
            f"{thing}s without the artist. Add an artist column there, or if these are ids, say "
            f"so with --column {thing}_id=NAME.",
        )


def _among(texts: pd.Series, others: pd.Series) -> pd.Series:
    """Like `isin`, which is slow when the others are many."""
    found = pc.is_in(pa.array(texts, pa.large_string()), pa.array(others, pa.large_string()))
    return pd.Series(found.to_numpy(zero_copy_only=False), texts.index)


def _only_id(given: pd.DataFrame, wanted: pd.DataFrame, key: list[str]) -> pd.Series:
    unique = given.drop_duplicates([*key, "id"]).drop_duplicates(key, keep=False)
    return wanted[key].merge(unique, on=key, how="left")["id"].set_axis(wanted.index)
