"""Any CSV, TSV or Parquet file or DataFrame, as people save it, read into text columns."""

import os
import re
from collections.abc import Collection, Sequence
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS
from tunegraph.graph.progress import log, step
from tunegraph.graph.readers.columns import PAIRS, Columns
from tunegraph.graph.readers.columns_values import read_numbers
from tunegraph.graph.readers.delimited_layout import Headerless, find_layout
from tunegraph.graph.readers.delimited_rows import read_rows
from tunegraph.graph.readers.files import Member, only_member
from tunegraph.graph.readers.text_table import TextTable

TableSource: TypeAlias = str | os.PathLike[str] | Member | pd.DataFrame

MAX_COLUMNS = 500
MAX_PARQUET_CELLS = 10**9

_WORKBOOKS = (".xls", ".xlsx", ".xlsm", ".ods", ".numbers")
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_NUMBER_OR_EMPTY = re.compile(r"[-+\d.,eE ]*")
_LABEL_WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}


def read_table(
    source: TableSource,
    *,
    encoding: str | None = None,
    known: Collection[str] = (),
    headerless: Headerless | None = None,
    frame_name: str = "the DataFrame",
) -> TextTable:
    """Read a table. Its header is found by the `known` column names, or else by `headerless`.

    Empty rows are left out. So are a title, a repeated header and a totals row, which are counted.
    """
    if isinstance(source, pd.DataFrame):
        table = TextTable.from_frame(source, frame_name)
    else:
        member = source if isinstance(source, Member) else _table_file(source)
        with step(f"Reading {member}"):
            table = _read_member(member, encoding, known, headerless)
    is_empty = (table.cells == "").all(axis=1)
    if is_empty.any():
        table.cells = table.cells[~is_empty]
    if table.separator:
        _skip_repeated_headers(table)
        table.skip(table.cells.iloc[:, 0].str.fullmatch("```[a-z]*"), "a code fence")
        _skip_totals(table)
    return table


def read_pairs(source: TableSource, *, encoding: str | None = None) -> pd.DataFrame:
    """Read `user` and `item` ids in the file's order, and a `label` of 0 or 1 if there is one.

    `attrs["kind"]` is the kind of item that the header names, or None.
    """
    table = read_table(source, encoding=encoding, known=PAIRS.names, headerless=_bare_pairs)
    columns = Columns.find(table, PAIRS, {})
    thing = next((thing for thing in ("item", *ITEM_KINDS) if columns.has(thing)), "item")
    for needed in ("user", thing):
        if not columns.has(needed):
            raise TunegraphError(f"{columns.lack(needed)} Name the columns user and item.")
    if table.cells.empty:
        raise TunegraphError(f"{table.name} has no rows. Check that this is the right file.")
    pairs = pd.DataFrame()
    for name, column in (("user", columns.key("user")), ("item", columns.key(thing))):
        pairs[name] = table.cells[column]
        table.refuse(column, pairs[name] == "", "is empty. Fill it in, or remove the row.")
    if label := columns.roles.get("label"):
        table.cells[label] = table.cells[label].str.lower().replace(_LABEL_WORDS)
        labels = read_numbers(table, label)
        table.refuse(label, ~labels.isin((0, 1)), "is not a label. Write 0 or 1.")
        pairs["label"] = labels.astype("int64")
    for cause, count in table.skipped.items():
        log.warning("%s: skipped %d (%s).", table.name, count, cause)
    pairs = pairs.reset_index(drop=True)
    pairs.attrs["kind"] = None if thing == "item" else thing
    return pairs


def _bare_pairs(rows: list[list[str]]) -> Sequence[str] | None:
    """A first row with a digit in every cell holds ids, and not the names of columns."""
    if len(rows[0]) in (2, 3) and all(re.search(r"\d", cell) for cell in rows[0]):
        return ("user", "item", "label")[: len(rows[0])]
    return None


def _table_file(path: str | os.PathLike[str]) -> Member:
    if os.fspath(path).lower().endswith(_WORKBOOKS):
        raise TunegraphError(f"{path} is a workbook. Save its sheet as CSV first.")
    return only_member(
        path,
        "They are not a known data set or a finished export. Give one table's own path, and any "
        "others with --catalog, --friends and --tags.",
    )


def _read_member(
    member: Member, encoding: str | None, known: Collection[str], headerless: Headerless | None
) -> TextTable:
    head = member.head(encoding)
    if member.name.endswith((".parquet", ".pq")) or member.head("latin-1").startswith("PAR1"):
        return _read_parquet(member)
    layout = find_layout(head, known, headerless)
    if layout is None:
        raise TunegraphError(f"{member} is empty. Check that it was saved completely.")
    _check_width(member, len(layout.columns))
    table = read_rows(member, layout, encoding)
    if not layout.header_line:
        table.note(f"it has no header, and is read as {', '.join(layout.columns)}.")
    if layout.lines_above:
        table.skipped["above the header"] += layout.lines_above
    return table


def _read_parquet(member: Member) -> TextTable:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(member.read_bytes()))
        _check_width(member, file.metadata.num_columns)
        if file.metadata.num_rows * file.metadata.num_columns > MAX_PARQUET_CELLS:
            raise TunegraphError(
                f"{member} has more than the limit of {MAX_PARQUET_CELLS:,} cells. Leave out the "
                "columns that are not needed, or load it in parts with --add."
            )
        frame = file.read().to_pandas(ignore_metadata=True, types_mapper=_keep_whole_numbers)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise TunegraphError(
            f"{member} cannot be read as Parquet ({error}). Check that it is complete."
        ) from error
    return TextTable.from_frame(frame, str(member))


def _check_width(member: Member, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TunegraphError(
            f"{member} has more than the limit of {MAX_COLUMNS} columns. If it has a column for "
            "each item, save it with a row for each pair of user and item."
        )


def _keep_whole_numbers(type_: pa.DataType) -> pd.ArrowDtype | None:
    """As floats, which is how pandas holds a column with gaps, long ids would lose digits."""
    return pd.ArrowDtype(type_) if pa.types.is_integer(type_) else None


def _skip_repeated_headers(table: TextTable) -> None:
    """Files that were joined end to end keep their headers."""
    repeats = pd.Series(True, table.cells.index)
    for name, column in table.cells.items():
        if not str(name).startswith("column "):
            repeats &= column == name
    table.skip(repeats, "a repeated header")


def _skip_totals(table: TextTable) -> None:
    if len(table.cells) < 2:
        return
    last = table.cells.iloc[-1]
    words = [(name, cell) for name, cell in last.items() if not _NUMBER_OR_EMPTY.fullmatch(cell)]
    if len(words) == 1 and _TOTAL.fullmatch(words[0][1]):
        name, word = words[0]
        is_total = table.cells[name] == word
        if is_total.sum() == 1 and name == last[last != ""].index[0]:
            table.skip(is_total, "a totals row")
