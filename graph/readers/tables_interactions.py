"""Listens and ratings from the table of interactions."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.limits import MAX_PLAYS
from tunegraph.graph.readers.columns import Columns
from tunegraph.graph.readers.columns_values import read_numbers, read_times

_USUAL_SCALES = (1, 5, 10, 100)
_MBID = "([0-9a-f-]{36})?"
_LASTFM_LAYOUTS = (
    {"user": ".+", "artist_id": _MBID, "artist_name": ".*", "plays": "[0-9].*"},
    {"user": ".+", "time": "[0-9-]{10}[T ].+", "artist_id": _MBID, "artist_name": ".*"}
    | {"track_id": _MBID, "track_name": ".*"},
)


def lastfm_columns(rows: list[list[str]]) -> Sequence[str] | None:
    """The columns of the Last.fm 360K or 1K layout, if most of these rows are in one."""
    for layout in _LASTFM_LAYOUTS:
        fitting = sum(
            len(row) >= len(layout) and all(map(re.fullmatch, layout.values(), row)) for row in rows
        )
        if fitting > len(rows) / 2:
            return list(layout)
    return None


def read_values(columns: Columns, scale: float | None) -> tuple[pd.DataFrame, float | None]:
    """Each usable row's `plays`, `rating` out of 100 and `time`; and the top of the scale."""
    table, roles = columns.table, columns.roles
    values = pd.DataFrame(index=table.cells.index)
    if "rating" in roles:
        ratings = read_numbers(table, roles["rating"])
        scale = _top_of_scale(columns, ratings, scale)
        values["rating"] = (100 * ratings / scale).astype(np.float32)
    if "plays" in roles:
        plays = read_numbers(table, roles["plays"])
        is_bad = (plays < 0) | (plays > MAX_PLAYS) | (plays > np.floor(plays))
        problem = f"is not a number of plays. Write a whole number from 0 to {MAX_PLAYS:,}."
        table.refuse(roles["plays"], is_bad, problem)
        values["plays"] = plays.mask(plays == 0)
    if values.columns.empty:
        table.note("it has no column of plays or ratings, so each row is one play.")
        values["plays"] = 1.0
    is_empty = values.isna().all(axis=1)
    cause = "no " + " and no ".join(values.columns)
    if "time" in roles:
        values["time"] = read_times(table, roles["time"])
    table.skip(is_empty, cause)
    has_ratings = "rating" in values and values["rating"].notna().any()
    return values[~is_empty], scale if has_ratings else None


def listens_of(columns: Columns, rows: pd.DataFrame) -> pd.DataFrame:
    """One listen for each user and item: plays add up, and the first time is kept."""
    played = rows[rows["plays"].notna()]
    totals = {"plays": "sum"} | ({"time": "min"} if "time" in rows else {})
    listens = played.groupby(["user", "item"], as_index=False, sort=False).agg(totals)
    if len(listens) < len(played):
        columns.table.note(
            f"{len(played):,} rows add up to the plays of {len(listens):,} pairs of user and item."
        )
    return listens


def ratings_of(columns: Columns, rows: pd.DataFrame) -> pd.DataFrame:
    """One rating for each user and item: the latest, or with equal times the last in the file."""
    rated = rows[rows["rating"].notna()]
    if "time" in rated:
        rated = rated.sort_values("time", kind="stable", na_position="first")
    is_replaced = rated.duplicated(["user", "item"], keep="last")
    columns.table.skipped["repeated rating (the last counts)"] += int(is_replaced.sum())
    return rated[~is_replaced]


def _top_of_scale(columns: Columns, ratings: pd.Series, scale: float | None) -> float:
    table, column = columns.table, columns.roles["rating"]
    if scale is not None and not 0 < scale < math.inf:
        raise TunegraphError(f"The scale is the highest possible rating, so it cannot be {scale}.")
    top = scale or next((s for s in _USUAL_SCALES if ratings.max() <= s), _USUAL_SCALES[-1])
    table.refuse(column, ratings < 0, "is below 0. Shift the ratings so that 0 is the lowest.")
    table.refuse(
        column,
        ratings > top,
        f"is above the top of the scale, {top:g}. Give the top with --scale, or if these are "
        "counts, say so with --column plays=NAME.",
    )
    if ratings.notna().any():
        table.note(
            f"ratings run from {ratings.min():g} to {ratings.max():g}, and are read as out of "
            f"{top:g}{'' if scale else ' (--scale says otherwise)'}."
        )
    return float(top)
