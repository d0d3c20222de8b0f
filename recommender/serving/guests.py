"""A guest: a history made of a few names, which is kept nowhere."""

from collections.abc import Sequence

import numpy as np

from tunegraph.graph.arrays import Ints
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.lookup import Node
from tunegraph.graph.text import printable
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.live import guests
from tunegraph.recommender.matrices.sparse import from_entries

_STAND_INS = 3


def position_of(node: Node, catalog: Catalog) -> int:
    position = int(catalog.positions(node.kind, [node.id])[0])
    if position < 0:
        raise TunegraphError(
            f"The model does not know the {node.kind} {printable(node.name)}: it is newer than the "
            "model, or only in a personal history. If it is newer, run `tunegraph train` with the "
            "same --method and --kind."
        )
    return position


def seeds_of(nodes: Sequence[Node], catalog: Catalog) -> Ints:
    positions = [position_of(node, catalog) for node in nodes]
    for node, position in zip(nodes, positions, strict=True):
        if catalog.placeholders[position] and node.kind == "artist":
            raise TunegraphError(f"{printable(node.name)} is no artist in particular. Name one.")
    return np.unique(positions)


def guest_who_likes(seeds: Ints, community: Community) -> Histories:
    """One who likes these items, and with them their albums and artists."""
    liked = np.union1d(seeds, community.catalog.ancestors[seeds].indices)
    shape = 1, len(community.catalog)
    return guests(from_entries(np.zeros(len(liked)), liked, 100, shape), community)


def with_stand_ins(seeds: Ints, community: Community, kind: str) -> Ints:
    """The seeds, and for each of a coarser kind, its most played items of the kind asked for."""
    span = community.catalog.span(kind)
    chosen = [seeds]
    for seed in seeds[seeds >= span.stop]:
        below = community.catalog.ancestors[span][:, [seed]].nonzero()[0] + span.start
        chosen.append(below[np.argsort(-community.listeners[below], stable=True)[:_STAND_INS]])
    return np.unique(np.concatenate(chosen))
