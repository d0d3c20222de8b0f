"""Telling data sets apart, and joining two as `load --add` does."""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from tunegraph.graph.dataset import NODE_TABLES, REFERENCES, Dataset

_HASHED_ROWS = 2_000_000
_NODES_A_PART = 2048


def fingerprint(dataset: Dataset) -> str:
    """A hash of the facts, whatever order the edges stand in."""
    digest = hashlib.sha256()
    for name in (*NODE_TABLES, *REFERENCES):
        table: pd.DataFrame = getattr(dataset, name)
        total = sum(
            int(pd.util.hash_pandas_object(table[first : first + _HASHED_ROWS], index=False).sum())
            for first in range(0, len(table), _HASHED_ROWS)
        )
        digest.update(f"{name} {len(table)} {total % 2**64}".encode())
    return digest.hexdigest()[:32]


def combined(old: Dataset, new: Dataset) -> Dataset:
    """Both data sets' facts. Where both have one, the new name, count or rating stands."""
    tables: dict[str, pd.DataFrame] = {}
    new_rows = {}
    for name in NODE_TABLES:
        nodes = pd.concat([getattr(old, name), getattr(new, name)], ignore_index=True)
        nodes["name"] = nodes["name"].mask(nodes["name"] == nodes["id"])
        groups = nodes.groupby([key for key in nodes if key != "name"], sort=False, as_index=False)
        # Groups are numbered as they first appear, so the old nodes keep their rows.
        new_rows[name] = groups.ngroup().to_numpy(np.int32)[len(getattr(old, name)) :]
        tables[name] = groups.last()
    for name, references in REFERENCES.items():
        added: pd.DataFrame = getattr(new, name)
        added = added.assign(
            **{column: new_rows[nodes][added[column]] for column, nodes in references.items()}
        )
        edges = pd.concat([getattr(old, name), added], ignore_index=True)
        # Part by part, since one call over millions of rows would keep Ctrl-C waiting.
        parts = edges.groupby(edges[next(iter(references))] // _NODES_A_PART)
        latest = [_latest(part, list(references)) for _, part in parts]
        tables[name] = pd.concat(latest) if latest else edges
    rolls_up = old.ratings_roll_up or (new.ratings_roll_up and old.ratings.empty)
    return replace(Dataset.from_rows(**tables), ratings_roll_up=rolls_up)


def _latest(edges: pd.DataFrame, ends: list[str]) -> pd.DataFrame:
    if "time" in edges:  # A row with no time leaves the old one.
        edges = edges.assign(time=edges.groupby(ends, sort=False)["time"].ffill())
    return edges.drop_duplicates(ends, keep="last")
