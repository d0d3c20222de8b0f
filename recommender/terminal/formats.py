"""Batches of rows as CSV, JSON or Parquet, written as they arrive."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.terminal.cells import as_json, as_text, printable_lines, values_of

if TYPE_CHECKING:
    import pandas as pd

Batches = Iterable["pd.DataFrame"]


def write_json(batches: Batches, stream: TextIO) -> None:
    """One list of objects, a row on each line."""
    separator = "[\n"
    for batch in batches:
        names = [str(name) for name in batch.columns]
        columns = [map(as_json, values_of(column)) for _, column in batch.items()]
        for values in zip(*columns, strict=True):
            stream.write(separator + _json_line(dict(zip(names, values, strict=True))))
            separator = ",\n"
        stream.flush()
    stream.write("[]\n" if separator == "[\n" else "\n]\n")


def _json_line(row: dict[str, Any]) -> str:
    line = json.dumps(row, ensure_ascii=False)
    return line if line.isprintable() else json.dumps(row)


def write_csv(batches: Batches, stream: TextIO) -> None:
    """Text that neither a spreadsheet nor a terminal would act on."""
    from tunegraph.graph.spreadsheet import inert

    for number, batch in enumerate(batches):
        if batch.columns.empty:
            continue
        texts = batch.copy(deep=False).rename(columns=lambda name: printable_lines(str(name)))
        for position, (_, column) in enumerate(batch.items()):
            if column.dtype.kind == "O":
                texts.isetitem(position, [_csv_cell(value) for value in values_of(column)])
        stream.write(inert(texts).to_csv(index=False, header=number == 0, lineterminator="\n"))
        stream.flush()


def _csv_cell(value: Any) -> str:
    text = as_text(value)
    return text if text.isprintable() else printable_lines(text)


def write_parquet(batches: Batches, path: Path) -> None:
    """A file has one schema, which only the last batch settles, so the batches wait on disk."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with tempfile.TemporaryFile(dir=path.parent) as waiting:
        try:
            schemas = []
            for table in map(_arrow_table, batches):
                schemas.append(table.schema)
                with pa.ipc.new_stream(waiting, table.schema) as writer:
                    writer.write_table(table)
            schema = pa.unify_schemas(schemas or [pa.schema([])], promote_options="permissive")
            waiting.seek(0)
            with pq.ParquetWriter(path, schema) as writer:
                for _ in schemas:
                    writer.write_table(pa.ipc.open_stream(waiting).read_all().cast(schema))
        except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError) as error:
            raise TunegraphError(
                f"Parquet needs one type in each column ({error}). Write a .json file instead."
            ) from error


def _arrow_table(batch: "pd.DataFrame") -> Any:
    import pyarrow as pa

    return pa.table(
        {
            str(name): [as_json(v) for v in values_of(column)] if column.dtype == object else column
            for name, column in batch.items()
        }
    )
