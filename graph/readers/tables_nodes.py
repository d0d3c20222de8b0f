"""Which cells of a service's tables mean the same user, item or tag."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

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
    keys = seen["id"].where(seen["has_ids"], seen["name"])
    for number, source in enumerate(sources):
        own = keys[(seen["source"] == number) & (keys != "")]
        whole = own.str.removesuffix(".0")
        if own.str.fullmatch(r"[0-9]+\.0").all() and whole.isin(keys).any():
            seen.loc[own.index, "name" if source.ids is None else "id"] = whole
            source.table.note(
                f"{thing} ids such as {own.iloc[0]} are read without the .0, as elsewhere."
            )


def _node_ids(thing: str, seen: pd.DataFrame, sources: Sequence[Mentions]) -> pd.Series:
    """The given id, else the one id that goes by this name, else an id made from the name."""
    given, unidentified = seen[seen["id"] != ""], seen[(seen["id"] == "") & (seen["name"] != "")]
    names, artists = unidentified["name"], unidentified["artist"]

    # Tables with no artist column can only refer to an album or a track by a single cell.
    loose = seen[~seen["has_artists"]]
    is_reference = names.isin(loose["id"].where(loose["has_ids"], loose["name"]))
    by_artist = unidentified[is_reference & (artists != "")].drop_duplicates(["name", "artist"])
    for row in by_artist[by_artist.duplicated("name")].head(1).to_dict("records"):
        raise sources[row["source"]].table.error(
            row["line"],
            f"{shown(row['name'])} is a {thing} of several artists, but another table names "
            f"{thing}s without the artist. Add an artist column there, or if these are ids, say "
            f"so with --column {thing}_id=NAME.",
        )

    is_given_id = names.isin(given["id"]) & (artists == "")
    made = names.where(is_reference | (artists == ""), artists + " :: " + names)
    # An artist called 311, in a row whose id cell is empty, is not the artist with the id 311.
    made = made.mask(is_given_id & unidentified["has_ids"], "name :: " + names)
    matched = _only_id(given, unidentified, ["name", "artist"])
    matched = matched.fillna(_only_id(given, unidentified[artists == ""], ["name"]))
    matched = matched.mask(is_given_id & ~unidentified["has_ids"])
    return matched.fillna(made).reindex(seen.index).fillna(seen["id"]).astype("str")


def _only_id(given: pd.DataFrame, wanted: pd.DataFrame, key: list[str]) -> pd.Series:
    unique = given.drop_duplicates([*key, "id"]).drop_duplicates(key, keep=False)
    return wanted[key].merge(unique, on=key, how="left")["id"].set_axis(wanted.index)
