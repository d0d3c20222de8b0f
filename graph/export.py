"""A data set written as tables that `load` reads back to an equal graph."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.graph.readers.tables_exported import COLUMNS, FORMAT, MANIFEST
from tunegraph.graph.spreadsheet import inert

CHUNK_ROWS = 1_000_000
_UNFINISHED = ".tunegraph-unfinished-export-"


def write_tables(
    dataset: Dataset, folder: str | os.PathLike[str], *, scale: float | None = None
) -> pd.DataFrame:
    """Write the tables into a folder, and list each `file` with its `rows`. Overwrites nothing.

    `scale` is the top of the scale that the data set's ratings came on, to be remembered.
    """
    target = Path(os.path.expanduser(folder))  # noqa: PTH111 (Path's own raises on "~nobody")
    rows = {name: len(getattr(dataset, name)) for name in COLUMNS}
    tables = [f"{name}.csv" for name in COLUMNS]
    try:
        target.mkdir(parents=True, exist_ok=True)
        _refuse_to_overwrite(target, [*tables, MANIFEST])
        for left_by_a_kill in target.glob(f"{_UNFINISHED}*"):
            shutil.rmtree(left_by_a_kill)
        with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=target) as staging:
            _write_files(dataset, Path(staging), rows, scale)
            _refuse_to_overwrite(target, [*tables, MANIFEST])
            for file in (*tables, MANIFEST):
                Path(staging, file).rename(target / file)
    except OSError as error:
        raise TunegraphError(
            f"Cannot export to {target}: {error.strerror or error}. Choose a folder that you can "
            "write to, on a disk with room."
        ) from error
    return pd.DataFrame({"file": [str(target / file) for file in tables], "rows": rows.values()})


def _refuse_to_overwrite(folder: Path, files: list[str]) -> None:
    if taken := [file for file in files if os.path.lexists(folder / file)]:
        raise TunegraphError(
            f"{folder} already holds {', '.join(taken)}. Export to another folder, or remove them."
        )


def _write_files(dataset: Dataset, folder: Path, rows: dict[str, int], scale: float | None) -> None:
    # Edges take their ids from the nodes, so guarding the nodes guards every cell.
    guarded = replace(
        dataset, users=inert(dataset.users), items=inert(dataset.items), tags=inert(dataset.tags)
    )
    with step("Writing the tables", sum(rows.values())) as advance:
        for name in COLUMNS:
            with (folder / f"{name}.csv").open("wb") as file:
                _write_table(guarded, name, file, advance)
                _sync(file)
    manifest = {
        "format": FORMAT,
        "rows": rows,
        "ratings_roll_up": bool(dataset.ratings_roll_up),
        "scale": scale,
    }
    with (folder / MANIFEST).open("wb") as file:
        file.write(json.dumps(manifest, indent=2).encode() + b"\n")
        _sync(file)


def _write_table(
    dataset: Dataset, name: str, file: IO[bytes], advance: Callable[[float], None]
) -> None:
    file.write(",".join(COLUMNS[name]).encode() + b"\n")
    for start in range(0, len(getattr(dataset, name)), CHUNK_ROWS):
        chunk = dataset.with_ids(name, slice(start, start + CHUNK_ROWS))
        table = pa.Table.from_pandas(chunk.reindex(columns=COLUMNS[name]), preserve_index=False)
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
        advance(len(chunk))


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
