"""Where results go: to standard output in a format, or to a file."""

import io
import shutil
import sys
from collections.abc import Generator, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from tunegraph.graph.progress import log
from tunegraph.recommender.terminal.formats import Batches, write_csv, write_json, write_parquet
from tunegraph.recommender.terminal.options import FormatName
from tunegraph.recommender.terminal.table import Layout, table_lines

if TYPE_CHECKING:
    import pandas as pd

PLAIN = Layout()
RANKED = Layout(caption=("user", "kind"), beneath=("reasons", "paths"))
METHODS = Layout(beneath=("why_not", "settings"))
RECORD = Layout(upright=True)

_TEXT_WRITERS = {"csv": write_csv, "json": write_json}


def show(
    results: "pd.DataFrame | Batches",
    format: FormatName,
    output: Path | None = None,
    layout: Layout = PLAIN,
) -> None:
    """Print one table, or a stream of batches as they arrive; or save them to `output`."""
    with closing(_batches(results)) as batches:
        if output is not None:
            _save(batches, output)
        elif format == "table":
            print_lines(_tables(batches, layout))
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")
            _TEXT_WRITERS[format](batches, sys.stdout)
            sys.stdout.flush()


def show_lists(batches: Batches, format: FormatName, output: Path | None) -> None:
    """Stream everyone's lists, except to a terminal, where the progress bar would erase rows."""
    on_terminal = output is None and sys.stdout.isatty()
    show(list(batches) if on_terminal else batches, format, output, RANKED)


def one_row(values: Mapping[str, object]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame([values])


def print_lines(lines: Iterable[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stdout.writelines(line + "\n" for line in lines)
    sys.stdout.flush()


def _batches(results: "pd.DataFrame | Batches") -> Generator["pd.DataFrame"]:
    """Closing this closes a stream too, which ends the work behind it."""
    import pandas as pd

    yield from [results] if isinstance(results, pd.DataFrame) else results


def _tables(batches: Batches, layout: Layout) -> Generator[str]:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    tables = 0
    for batch in batches:
        if not batch.empty:
            if tables:
                yield ""
            yield from table_lines(batch, layout, width)
            tables += 1
    if not tables:
        log.info("No rows.")


def _save(batches: Batches, output: Path) -> None:
    from tunegraph.graph.atomic import replacing

    extension = output.suffix.lower().removeprefix(".")
    with replacing(output) as draft:
        if extension == "parquet":
            write_parquet(batches, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                _TEXT_WRITERS[extension](batches, stream)
    log.info("Wrote %s.", output)
