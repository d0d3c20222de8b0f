"""A query's rows as DataFrames."""

import re
from collections.abc import Generator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from tunegraph.graph import adhoc
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import log
from tunegraph.recommender.explore import query_sources as sources

# The types that hold a column exactly, with or without nulls in it.
_TYPES = {int: ("int64", "Int64"), bool: ("bool", "boolean"), float: ("float64",) * 2}


def run(
    database: Database, source: str | Path, parameters: Mapping[str, Any], *, write: bool
) -> Generator[adhoc.Batch]:
    """The rows of a bundled analysis, or of the caller's own Cypher."""
    if isinstance(source, str) and source in sources.analysis_names():
        require_data(database)
        values = sources.analysis_parameters(database, source, parameters)
        yield from adhoc.stream(database, sources.analysis_text(source), values)
        return
    text = sources.own_text(source)
    try:
        with closing(adhoc.stream(database, text, parameters, write=write)) as batches:
            for batch in batches:
                if batch.columns and not batch.records:
                    _point_out_numbers_in_text(parameters)
                yield batch
    except TunegraphError:
        _point_out_numbers_in_text(parameters)
        raise


def frame(batch: adhoc.Batch) -> pd.DataFrame:
    columns = zip(*batch.records, strict=True) if batch.records else [()] * len(batch.columns)
    return pd.DataFrame(dict(zip(batch.columns, map(_column, columns), strict=True)))


def _column(values: tuple[Any, ...]) -> pd.Series:
    column = pd.Series(list(values), dtype=object)
    types = set(map(type, values))
    has_nulls = type(None) in types
    match list(types - {type(None)}):
        case [only] if only is str:
            return column.astype("str")
        case [only] if only in _TYPES:
            return column.astype(pd.api.types.pandas_dtype(_TYPES[only][has_nulls]))
    return column


def _point_out_numbers_in_text(parameters: Mapping[str, Any]) -> None:
    """Comparing a number with text is no error in Cypher: it just matches nothing."""
    for name, value in parameters.items():
        if isinstance(value, str) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", value):
            log.info("$%s is text, as ids are. For a number: --param %s:=%s", name, name, value)
