"""Histories from outside the training data: the live graph's users, and guests."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tunegraph.graph.arrays import Ints
from tunegraph.graph.database import Reader
from tunegraph.graph.kinds import LABELS
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.sparse import Matrix, apart_from, from_entries, with_values


def read_histories(graph: Reader, ids: Sequence[str], community: Community) -> Histories:
    """These users as the graph has them now, less any that it lacks.

    Items, tags and friends that the model does not know have no column.
    """
    records = graph.read("extract/histories", users=list(ids))
    catalog = community.catalog

    def matrix(key: str, width: int, columns: Ints, values: Any) -> Matrix:
        counts = np.array([len(record[key]) for record in records], dtype=np.intp)
        rows, inside = np.repeat(np.arange(len(records)), counts), columns >= 0
        values = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
        return from_entries(rows[inside], columns[inside], values[inside], (len(records), width))

    def entries(key: str) -> list[Any]:
        return [entry for record in records for entry in record[key]]

    def by_item(key: str, columns: Ints | None = None) -> Matrix:
        edges = entries(key)
        columns = _positions(edges, catalog) if columns is None else columns
        return matrix(key, len(catalog), columns, [edge[2] for edge in edges])

    plays, rated = by_item("plays"), _positions(entries("ratings"), catalog)
    given = by_item("ratings", np.where([edge[3] for edge in entries("ratings")], rated, -1))
    uses = entries("tag_uses")
    tags = catalog.tag_positions.of(use[0] for use in uses)
    found = [record["user"] for record in records]
    return Histories(
        ids=np.array(found, dtype=object),
        members=community.members.of(found),
        ratings=by_item("ratings", rated),
        plays=plays,
        unrated_plays=apart_from(plays, given),
        tagged=by_item("tagged"),
        tag_uses=matrix("tag_uses", len(catalog.tag_ids), tags, [use[1] for use in uses]),
        friends=matrix("friends", len(community), community.members.of(entries("friends")), 1),
        friend_counts=np.array([len(record["friends"]) for record in records], dtype=np.intp),
    )


def guests(ratings: Matrix, community: Community) -> Histories:
    """Users who are nothing but these ratings: no account, no friends and no tags."""
    count, catalog = ratings.shape[0], community.catalog

    def nothing(width: int) -> Matrix:
        return from_entries([], [], 1, (count, width))

    return Histories(
        ids=np.full(count, None, dtype=object),
        members=np.full(count, -1),
        ratings=ratings,
        plays=with_values(ratings, 1),
        unrated_plays=nothing(len(catalog)),
        tagged=nothing(len(catalog)),
        tag_uses=nothing(len(catalog.tag_ids)),
        friends=nothing(len(community)),
        friend_counts=np.zeros(count, np.intp),
    )


def _positions(edges: list[Any], catalog: Catalog) -> Ints:
    positions = np.full(len(edges), -1, dtype=np.intp)
    for kind, label in LABELS.items():
        if chosen := [place for place, edge in enumerate(edges) if label in edge[0]]:
            positions[chosen] = catalog.positions(kind, (edges[place][1] for place in chosen))
    return positions
