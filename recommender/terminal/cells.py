"""One value of a result, as JSON holds it and as text."""

import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tunegraph.graph.text import printable

if TYPE_CHECKING:
    import pandas as pd
    from neo4j.graph import Entity, Node, Path, Relationship


def printable_lines(text: str) -> str:
    """Spell out every control character but the line breaks."""
    return "\n".join(map(printable, text.split("\n")))


def values_of(column: "pd.Series") -> list[Any]:
    """A column as Python's own values, with None for what is missing."""
    values: list[Any] = column.astype(object).where(column.notna(), None).tolist()
    return values


def as_json(value: Any) -> Any:
    """The value in JSON's types. NaN and the infinities, which JSON lacks, become null."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if type(value) in (list, tuple):
        return [as_json(element) for element in value]
    if isinstance(value, dict):
        return {str(key): as_json(element) for key, element in value.items()}
    if hasattr(value, "tolist"):
        return as_json(value.tolist())
    return _graph_value_as_json(value)


def as_text(value: Any) -> str:
    """The value for a table or a CSV file. Nodes, relationships and paths read as in Cypher."""
    if value is None:
        return ""
    if type(value) is list and all(isinstance(element, str) for element in value):
        return "; ".join(value)
    return _literal(value) if not isinstance(value, str) else value


def _graph_value_as_json(value: Any) -> Any:
    from neo4j.graph import Node, Path, Relationship
    from neo4j.spatial import Point

    match value:
        case Node():
            return {"labels": sorted(value.labels), "properties": as_json(dict(value))}
        case Relationship():
            ends = {"start": as_json(value.start_node), "end": as_json(value.end_node)}
            return {"type": value.type, "properties": as_json(dict(value)), **ends}
        case Path():
            return {"nodes": as_json(value.nodes), "relationships": as_json(value.relationships)}
        case Point():
            return {"srid": value.srid, "coordinates": as_json(list(value))}
        case bytes() | bytearray():
            return value.hex()
    return str(value)


def _literal(value: Any) -> str:
    from neo4j.graph import Node, Path, Relationship

    match value:
        case str() | bool() | None:
            return json.dumps(value, ensure_ascii=False)
        case Node():
            return _node(value, _properties(value))
        case Relationship():
            return f"[:{value.type}{_properties(value)}]"
        case Path():
            return _path(value)
        case Mapping():
            return f"{{{', '.join(f'{key}: {_literal(v)}' for key, v in value.items())}}}"
    if type(value) in (list, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return _literal(value.tolist()) if hasattr(value, "tolist") else str(value)


def _node(node: "Node", detail: str) -> str:
    return f"({''.join(f':{label}' for label in sorted(node.labels))}{detail})"


def _properties(entity: "Entity") -> str:
    """All properties but `key`, which only repeats the name for the index."""
    shown = {name: entity[name] for name in sorted(entity) if name != "key" or "name" not in entity}
    return f" {_literal(shown)}" if shown else ""


def _path(path: "Path") -> str:
    def stop(node: "Node") -> str:
        caption = node.get("name", node.get("id"))
        return _node(node, "" if caption is None else f" {_literal(caption)}")

    def hop(relationship: "Relationship", to: "Node") -> str:
        forward = relationship.end_node == to
        return f"{'-' if forward else '<-'}[:{relationship.type}]{'->' if forward else '-'}"

    hops = zip(path.relationships, path.nodes[1:], strict=True)
    return stop(path.start_node) + "".join(hop(edge, node) + stop(node) for edge, node in hops)
