"""The folder that `export` writes, read back exactly: nothing in it is trimmed or guessed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from tunegraph.graph.arrays import Ints
from tunegraph.graph.dataset import NODE_TABLES, REFERENCES, Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import KINDS
from tunegraph.graph.progress import step
from tunegraph.graph.readers.delimited import TableSource
from tunegraph.graph.readers.files import Member, find_member, list_members
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.spreadsheet import original

MANIFEST = "tunegraph-export.json"
"""Written last, so that only a whole export has it."""
FORMAT = 1
COLUMNS = {
    "users": ["id", "name"],
    "items": ["kind", "id", "name"],
    "tags": ["id", "name"],
    "links": ["kind", "item", "parent_kind", "parent"],
    "listens": ["user", "kind", "item", "plays", "time"],
    "ratings": ["user", "kind", "item", "rating", "time"],
    "friendships": ["user", "friend"],
    "taggings": ["user", "kind", "item", "tag"],
}

_NUMBER_TYPES = {"plays": pa.int64(), "rating": pa.float32(), "time": pa.float64()}
_KEYS = {"item": ["kind", "item"], "parent": ["parent_kind", "parent"]}
_BLOCK_BYTES = 32 << 20


def find(source: TableSource) -> list[Member]:
    """The files of the export that this folder or zip holds; none if it holds no export."""
    if isinstance(source, pd.DataFrame | Member):
        return []
    members = list_members(source)
    manifest = find_member(members, MANIFEST)
    return [m for m in members if _folder(m) == _folder(manifest)] if manifest else []


def read(source: str, members: list[Member]) -> Reading:
    files = {}
    for file in (MANIFEST, *(f"{name}.csv" for name in COLUMNS)):
        if (member := find_member(members, file)) is None:
            raise TunegraphError(f"The export {source} lacks {file}. Give the whole folder.")
        files[file] = member
    rows, ratings_roll_up, scale = _read_manifest(files[MANIFEST])
    tables: dict[str, pd.DataFrame] = {}
    keys: dict[str, pd.Index] = {}
    with step("Reading the export", sum(rows.values())) as advance:
        for name in COLUMNS:
            member, blocks = files[f"{name}.csv"], []
            for block in _blocks(member, COLUMNS[name]):
                blocks.append(
                    block if name in NODE_TABLES else _numbered(member, name, block, keys)
                )
                advance(len(block))
            tables[name] = table = pd.concat(blocks)
            if len(table) != rows[name]:
                raise TunegraphError(
                    f"{member} has {len(table):,} rows, but {rows[name]:,} were exported. Copy it "
                    f"again, or if you changed it, correct the number in {MANIFEST}."
                )
            if name in NODE_TABLES:
                keys[name] = _key(table.drop(columns="name"))
            _check(member, name, table, tables)
    dataset = replace(Dataset.from_rows(**tables), ratings_roll_up=ratings_roll_up)
    return Reading(dataset, source, [f"{source} is an export, read as it is."], scale=scale)


def _folder(member: Member) -> object:
    return member.entry.filename.rpartition("/")[0] if member.entry else member.path.parent


def _read_manifest(member: Member) -> tuple[dict[str, int], bool, float | None]:
    try:
        manifest: Any = json.loads(member.head())
        if manifest["format"] > FORMAT:
            raise TunegraphError(f"{member} is from a newer tunegraph. Upgrade to read it.")
        rows = {name: int(manifest["rows"][name]) for name in COLUMNS}
        scale = manifest["scale"]
        return rows, bool(manifest["ratings_roll_up"]), float(scale) if scale else None
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise TunegraphError(f"{member} is damaged. Copy it or export the data again.") from error


def _blocks(member: Member, columns: list[str]) -> Iterator[pd.DataFrame]:
    """The file's rows in one or more blocks, indexed by row number, the header being row 1."""
    types = {column: _NUMBER_TYPES.get(column, pa.string()) for column in columns}
    yield pa.schema(types).empty_table().to_pandas()
    next_row = 2
    try:
        with member.open() as stream:
            for batch in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(block_size=_BLOCK_BYTES, use_threads=False),
                pyarrow.csv.ParseOptions(newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=types, include_columns=columns),
            ):
                block = batch.to_pandas().set_axis(pd.RangeIndex(next_row, next_row + len(batch)))
                next_row += len(batch)
                texts = [column for column in columns if column not in _NUMBER_TYPES]
                yield block.assign(**{column: original(block[column]) for column in texts})
    except (pa.ArrowException, UnicodeError) as error:
        raise TunegraphError(
            f"{member} is not as it was exported ({error}). Correct it, or export the data again."
        ) from error


def _key(columns: pd.DataFrame) -> pd.Index:
    """One text for each node: its id, after its kind if it is an item."""
    first, last = columns.iloc[:, 0], columns.iloc[:, -1]
    keys: pd.Index = pd.Index(first + ":" + last if columns.shape[1] > 1 else last)
    return keys


def _numbered(
    member: Member, name: str, block: pd.DataFrame, keys: dict[str, pd.Index]
) -> pd.DataFrame:
    """Edges with the row numbers of their nodes in place of ids."""
    edges = block.filter(list(_NUMBER_TYPES))
    for column, nodes in REFERENCES[name].items():
        codes, distinct = _key(block[_KEYS.get(column, [column])]).factorize()
        edges[column] = keys[nodes].get_indexer(pd.Index(distinct)).astype(np.int32)[codes]
        _refuse(member, edges[column] < 0, f"its {column} is not in {nodes}.csv")
    return edges


def _check(member: Member, name: str, table: pd.DataFrame, tables: dict[str, pd.DataFrame]) -> None:
    """Refuse what an edit by hand may have made untrue of a data set."""

    def ranks(column: str) -> Ints:
        kinds = pd.Index(KINDS).get_indexer(pd.Index(tables["items"]["kind"]))
        return kinds.astype(np.int8)[table[column].to_numpy()]

    key = list(REFERENCES[name]) if name in REFERENCES else COLUMNS[name][:-1]
    _refuse(member, table.duplicated(key), "it repeats an earlier row")
    if name == "items":
        _refuse(member, ~table["kind"].isin(KINDS), f"its kind is none of {', '.join(KINDS)}")
    if name == "links":
        is_upside_down = pd.Series(ranks("parent") <= ranks("item"), table.index)
        _refuse(member, is_upside_down, "its parent is not broader than its item")
    if name in ("listens", "taggings"):
        is_genre = pd.Series(ranks("item") == KINDS.index("genre"), table.index)
        _refuse(member, is_genre, "a genre can only be rated")
    if "plays" in table:
        _refuse(member, ~(table["plays"] >= 0), "its plays are missing or negative")
    if "rating" in table:
        _refuse(member, ~table["rating"].between(0, 100), "its rating is not from 0 to 100")


def _refuse(member: Member, is_bad: pd.Series, problem: str) -> None:
    if is_bad.any():
        raise TunegraphError(
            f"{member}, row {is_bad.idxmax()}: {problem}. Correct it, or export the data again."
        )
