"""The rows of a delimited file, read block by block, each with the number of its line.

pyarrow is several times faster than the csv module, but it keeps no line numbers and accepts a
quote that never closes. So it gets the blocks in which a row is simply a line.
"""

import csv
import io
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from tunegraph.graph.arrays import Ints
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.delimited_layout import Layout
from tunegraph.graph.readers.files import Member
from tunegraph.graph.readers.text_table import TextTable, text_frame, tidy

BLOCK_CHARACTERS = 1 << 22


class _BadQuotes(TunegraphError):
    pass


def read_rows(member: Member, layout: Layout, encoding: str | None) -> TextTable:
    """Everything below the header. A short row is filled with empty cells."""
    try:
        with member.text(encoding) as stream:
            return _RowReader(str(member), stream, layout).read()
    except _BadQuotes:
        if layout.separator != "\t" or not layout.quoted:
            raise
    table = read_rows(member, replace(layout, quoted=False), encoding)
    table.note("its quotes do not enclose whole cells, so they are read as part of the text.")
    return table


class _RowReader:
    def __init__(self, name: str, stream: IO[str], layout: Layout) -> None:
        self._name = name
        self._stream = stream
        self._layout = layout
        self._schema = pa.schema(dict.fromkeys(layout.columns, pa.large_string()))
        self._lines_read = len(list(islice(stream, layout.header_line)))
        self._short_rows: list[int] = []
        self._multiline_rows: list[int] = []

    def read(self) -> TextTable:
        blocks = [self._schema.empty_table()]
        lines: list[Ints] = [np.empty(0, dtype=np.int64)]
        while text := self._stream.read(BLOCK_CHARACTERS) + self._stream.readline():
            block, numbers = self._split_plain(text) or self._split(text)
            blocks.append(pa.table(list(map(tidy, block.columns)), self._schema))
            lines.append(numbers)
        cells = text_frame(pa.concat_tables(blocks), np.concatenate(lines))
        table = TextTable(self._name, cells, self._layout.separator)
        for rows, what in (
            (self._short_rows, "rows with too few cells, read as if the last were empty"),
            (self._multiline_rows, "rows with a line break inside quotes"),
        ):
            if rows:
                table.note(f"{what}: {len(rows):,}, the first on line {rows[0]}.")
        return table

    def _split_plain(self, text: str) -> tuple[pa.Table, Ints] | None:
        if self._layout.quoted and '"' in text:
            return None
        try:
            block = pyarrow.csv.read_csv(
                pa.BufferReader(text.encode()),
                pyarrow.csv.ReadOptions(column_names=self._layout.columns),
                pyarrow.csv.ParseOptions(delimiter=self._layout.separator, quote_char=False),
                pyarrow.csv.ConvertOptions(column_types=self._schema),
            )
        except pa.ArrowInvalid:  # Rows differ in length.
            return None
        if len(block) != text.count("\n") + (not text.endswith("\n")):
            return None  # Blank lines were passed over, so row numbers are not line numbers.
        first = self._lines_read + 1
        self._lines_read += len(block)
        return block, np.arange(first, first + len(block))

    def _split(self, text: str) -> tuple[pa.Table, Ints]:
        lines = io.StringIO(text, newline="").readlines()
        reader = csv.reader(
            chain(lines, self._stream),  # A quoted cell may run on past the block.
            delimiter=self._layout.separator,
            quoting=csv.QUOTE_MINIMAL if self._layout.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        width, start = len(self._schema), self._lines_read
        cells: list[str] = []
        numbers: list[int] = []
        while reader.line_num < len(lines):
            line = start + reader.line_num + 1
            try:
                row = next(reader)
            except csv.Error as error:
                raise _BadQuotes(
                    f"{self._name}, line {line}: a cell does not end where it should ({error}). "
                    "Put quotes around the whole cell, and double any quote inside it."
                ) from error
            if not row:
                continue
            cells += row if len(row) == width else self._fit(row, line)
            numbers.append(line)
            if start + reader.line_num > line:
                self._multiline_rows.append(line)
        self._lines_read += reader.line_num
        columns = [cells[position::width] for position in range(width)]
        return pa.table(columns, self._schema), np.array(numbers, dtype=np.int64)

    def _fit(self, row: list[str], line: int) -> list[str]:
        width = len(self._schema)
        if "".join(row[width:]).strip():
            raise TunegraphError(
                f"{self._name}, line {line}: the row has {len(row)} cells, but there are {width} "
                f"columns. Put quotes around any cell that holds {self._layout.separator!r}."
            )
        if len(row) < width and "".join(row).strip():
            self._short_rows.append(line)
        return row[:width] + [""] * (width - len(row))
