"""The part of the graph around one node, for networkx."""

from typing import Any

import networkx as nx

from tunegraph.graph.database import Reader
from tunegraph.graph.kinds import KINDS
from tunegraph.graph.lookup import find_item, find_user
from tunegraph.graph.progress import step


def neighbourhood(reader: Reader, name: str, kind: str | None, hops: int, n: int) -> Any:
    if kind == "user" or (kind is None and name.startswith("user:")):
        kind, centre = "user", find_user(reader, name)
    else:
        kinds = ("tag",) if kind is None and name.startswith("tag:") else KINDS
        kind, centre, _ = find_item(reader, name, (kind,) if kind else kinds)

    graph = nx.MultiDiGraph(centre=f"{kind}:{centre}")
    with step("Reading the neighbourhood"):
        frontier = {
            row["node"] for row in reader.read("lookup/element", label=kind.capitalize(), id=centre)
        }
        reached = set(frontier)
        for _ in range(hops):
            rows = reader.read("lookup/neighbours", nodes=list(frontier), n=n)
            frontier = {row["neighbour"] for row in rows} - reached
            reached |= frontier
        rows = reader.read("lookup/subgraph", nodes=sorted(reached))

    keys = {row["element"]: f"{row['kind']}:{row['properties']['id']}" for row in rows}
    for element, node_kind, properties, edges in rows:
        graph.add_nodes_from([(keys[element], properties | {"kind": node_kind})])
        graph.add_edges_from(
            (keys[element], keys[end], edge_type, values | {"type": edge_type})
            for edge_type, end, values in edges
        )
    return graph
