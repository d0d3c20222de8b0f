"""A service's own tables: interactions, and perhaps a catalogue, friendships and tags."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS, KINDS
from tunegraph.graph.progress import step
from tunegraph.graph.readers import tables_exported
from tunegraph.graph.readers.columns import (
    CATALOG,
    FRIENDSHIPS,
    INTERACTIONS,
    TAGGINGS,
    Columns,
    find_column,
)
from tunegraph.graph.readers.delimited import TableSource, read_table
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.readers.tables_graph import Mentioned, split_cells
from tunegraph.graph.readers.tables_interactions import (
    lastfm_columns,
    listens_of,
    ratings_of,
    read_values,
)
from tunegraph.graph.readers.tables_kinds import settle_kinds, spread_by_kind
from tunegraph.graph.readers.tables_nodes import ABSENT, Mentions, identify
from tunegraph.graph.readers.text_table import shown

_VOCABULARIES = {
    "interactions": INTERACTIONS,
    "catalog": CATALOG,
    "friends": FRIENDSHIPS,
    "tags": TAGGINGS,
}
_NEEDED = {
    "interactions": ("user", "item"),
    "catalog": ("item",),
    "friends": ("user", "friend"),
    "tags": ("user", "item", "tag"),
}


def read_tables(
    source: TableSource,
    *,
    catalog: TableSource | None = None,
    friends: TableSource | None = None,
    tags: TableSource | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    scale: float | None = None,
) -> Reading:
    """Read tables from paths or DataFrames, or read the folder that an export wrote.

    `columns` maps a role to a column's name, `kind` says what an `item` column holds, and `scale`
    is the highest possible rating.
    """
    if exported := tables_exported.find(source):
        if columns or any(option is not None for option in (catalog, friends, tags, kind)):
            raise TunegraphError(
                f"{source} is an export, which is read as it is. Leave out the options for tables."
            )
        return tables_exported.read(str(source), exported)
    sources = {"interactions": source, "catalog": catalog, "friends": friends, "tags": tags}
    tables = _open({k: v for k, v in sources.items() if v is not None}, columns or {}, encoding)
    settle_kinds(list(tables.values()), kind)
    with step("Matching the rows to users and items"):
        for purpose, table in tables.items():
            _keep_complete_rows(table, _NEEDED[purpose])
        values, scale = read_values(tables["interactions"], scale)
        dataset = _assemble(tables, values)
    notes: list[str] = []
    skipped: Counter[str] = Counter()
    for purpose, table in tables.items():
        notes += table.table.notes
        suffix = "" if purpose == "interactions" else f" in {table.table.name}"
        skipped += Counter({cause + suffix: rows for cause, rows in table.table.skipped.items()})
    name = tables["interactions"].table.name
    if dataset.listens.empty and dataset.ratings.empty:
        causes = ", ".join(f"{cause}: {rows:,}" for cause, rows in skipped.items()) or "no rows"
        raise TunegraphError(
            f"{name} holds no listen or rating ({causes}). Check that this is the right file."
        )
    return Reading(dataset, name, notes, skipped, scale=scale)


def _open(
    sources: dict[str, TableSource], chosen: Mapping[str, str], encoding: str | None
) -> dict[str, Columns]:
    roles = set().union(*(_VOCABULARIES[purpose].roles for purpose in sources))
    if unknown := sorted(set(chosen) - roles):
        raise TunegraphError(
            f"The tables have no role {shown(unknown[0])}. Choose from {', '.join(sorted(roles))}."
        )
    tables = {
        purpose: read_table(
            source,
            encoding=encoding,
            known=[*_VOCABULARIES[purpose].names, *filter(None, chosen.values())],
            headerless=lastfm_columns if purpose == "interactions" else None,
            frame_name=f"the {purpose} DataFrame",
        )
        for purpose, source in sources.items()
    }
    for role, name in chosen.items():
        if name and not any(find_column(table, name) for table in tables.values()):
            lack = Columns(tables["interactions"], {}).lack(shown(name))
            raise TunegraphError(f"{lack} Correct --column {role}=NAME.")
    return {
        purpose: Columns.find(table, _VOCABULARIES[purpose], chosen)
        for purpose, table in tables.items()
    }


def _keep_complete_rows(columns: Columns, needed: tuple[str, ...]) -> None:
    table = columns.table
    table.notes.insert(0, f"{table.name}: {columns.describe()}")
    spread_by_kind(columns)
    for role in needed:
        things = KINDS if role == "item" else (role,)
        if not any(map(columns.has, (role, *things))):
            advice = "artist=NAME (or track, or album)" if role == "item" else f"{role}=NAME"
            raise TunegraphError(
                f"{columns.lack(role)} The file needs a header; choose a column of another name "
                f"with --column {advice}."
            )
        table.skip(columns.is_blank(*things), f"no {role}")


def _assemble(tables: dict[str, Columns], values: pd.DataFrame) -> Dataset:
    mentioned = Mentioned(list(tables.values()))
    parts = {"users": mentioned.users, "items": mentioned.items, "links": mentioned.links()}
    parts |= _interactions(tables["interactions"], mentioned, values)
    if catalog := tables.get("catalog"):
        _note_coverage(catalog, mentioned, np.unique(mentioned.subjects(tables["interactions"])))
    if friends := tables.get("friends"):
        parts["friendships"] = _friendships(friends, mentioned)
    if tags := tables.get("tags"):
        parts["tags"], parts["taggings"] = _taggings(tags, mentioned)
    return Dataset.from_rows(**parts)


def _interactions(
    columns: Columns, mentioned: Mentioned, values: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    rows = values.assign(user=mentioned.numbers(columns, "user"), item=mentioned.subjects(columns))
    finest = next(filter(columns.has, KINDS), "")
    coarser = int((mentioned.numbers(columns, finest) == ABSENT).sum())
    if coarser and "kind" not in columns.roles:
        columns.table.note(f"rows with no {finest}, which count for a broader item: {coarser:,}.")
    edges = {}
    if "plays" in rows:
        _refuse_genres(columns, mentioned, rows["plays"].notna(), "played")
        edges["listens"] = listens_of(columns, rows)
    if "rating" in rows:
        edges["ratings"] = ratings_of(columns, rows)
    return edges


def _refuse_genres(columns: Columns, mentioned: Mentioned, rows: pd.Series, verb: str) -> None:
    is_bad = rows & (mentioned.numbers(columns, "genre") != ABSENT)
    if is_bad.any():
        problem = f"a genre can be rated, but not {verb}. Correct the row, or the items' kind."
        raise columns.table.error(is_bad.idxmax(), problem)


def _note_coverage(catalog: Columns, mentioned: Mentioned, used: np.ndarray) -> None:
    listed = np.concatenate([mentioned.numbers(catalog, kind) for kind in ITEM_KINDS])
    found = int(np.isin(used, listed).sum())
    advice = "" if found else " Check that both tables spell the ids alike."
    catalog.table.note(f"it lists {found:,} of the {len(used):,} items played or rated.{advice}")


def _friendships(columns: Columns, mentioned: Mentioned) -> pd.DataFrame:
    user, friend = (mentioned.numbers(columns, end) for end in ("user", "friend"))
    pairs = pd.DataFrame({"user": np.minimum(user, friend), "friend": np.maximum(user, friend)})
    columns.table.skipped["a user as their own friend"] += int((user == friend).sum())
    return _once(columns, pairs[user != friend], "friendship")


def _taggings(columns: Columns, mentioned: Mentioned) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = columns.table
    _refuse_genres(columns, mentioned, pd.Series(True, table.cells.index), "tagged")
    mentions = Mentions(table, columns.cells("tag_id"), columns.cells("tag_name"))
    rows = np.arange(len(table.cells))
    if mentions.ids is None:
        names = split_cells(table.cells[columns.key("tag")])
        table.skipped["no tag"] += len(rows) - names.index.nunique()
        rows, mentions = names.index.to_numpy(), replace(mentions, names=names.astype("str"))
    tags, (numbers,) = identify("tag", [mentions])
    user, item = mentioned.numbers(columns, "user"), mentioned.subjects(columns)
    taggings = pd.DataFrame({"user": user[rows], "item": item[rows], "tag": numbers})
    return tags, _once(columns, taggings, "tag")


def _once(columns: Columns, edges: pd.DataFrame, what: str) -> pd.DataFrame:
    is_repeat = edges.duplicated()
    columns.table.skipped[f"repeated {what}"] += int(is_repeat.sum())
    return edges[~is_repeat]
