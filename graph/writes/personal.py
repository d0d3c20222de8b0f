"""The part of the graph that belongs to personal histories, and that no data set holds."""

from dataclasses import dataclass
from typing import Any

from tunegraph.graph.database import Reader, Transaction


@dataclass(frozen=True)
class PersonalPart:
    """Personal nodes and their given edges, which `load --add` carries into a new store."""

    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]

    @classmethod
    def read(cls, reader: Reader) -> "PersonalPart":
        (row,) = reader.read("write/read-personal")
        return cls(row["nodes"], row["edges"])

    @property
    def has_edits(self) -> bool:
        """Whether a history's owner added anything that the saved plays would not bring back."""
        return any(
            edge["type"] != "LISTENED" or edge["values"].get("imported") != edge["values"]["plays"]
            for edge in self.edges
            if "User" in (edge["startLabel"], edge["endLabel"])
        )

    def write(self, transaction: Transaction) -> None:
        for (label,), nodes in _grouped(self.nodes, "label").items():
            transaction.write("write/restore-nodes", label=label, nodes=nodes)
        shapes = _grouped(self.edges, "startLabel", "type", "endLabel")
        for (start, type_, end), edges in shapes.items():
            transaction.write(
                "write/restore-edges", startLabel=start, type=type_, endLabel=end, edges=edges
            )


def _grouped(rows: list[dict[str, Any]], *keys: str) -> dict[tuple[str, ...], list[dict[str, Any]]]:
    groups: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups
