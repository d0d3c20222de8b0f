"""The catalogue as a tree: genres, their artists, and those artists' albums and tracks."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from tunegraph.graph.database import Reader
from tunegraph.graph.lookup import find_item
from tunegraph.graph.progress import log, step

PARENT_KINDS = ("album", "artist", "genre")

_COLUMNS = ["depth", "kind", "id", "name", "listeners", "parent_kind", "parent_id", "not_shown"]
_FULL_DEPTH = len(PARENT_KINDS)

Entry = dict[str, Any]
Families = dict[tuple[str, str], tuple[list[Entry], int]]
"""For a parent's kind and id, the children to show and how many there are in all."""


def taxonomy(
    reader: Reader, name: str | None, kind: str | None, n: int, depth: int | None
) -> pd.DataFrame:
    if depth is None:
        depth = 1 if name is None else _FULL_DEPTH
    with step("Reading the taxonomy"):
        roots = _roots(reader, name, (kind,) if kind else PARENT_KINDS, n)
        families = _families(reader, roots, n, min(depth, _FULL_DEPTH))
    rows = [row for root in roots for row in _rows(root, None, 0, depth, families)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _roots(reader: Reader, name: str | None, kinds: tuple[str, ...], n: int) -> list[Entry]:
    """The named node, or else the largest nodes of the coarsest kind that the data has."""
    if name is not None:
        node = find_item(reader, name, kinds)
        return [
            row.data()
            for row in reader.read("taxonomy/one", label=node.kind.capitalize(), id=node.id)
        ]
    for kind in reversed(kinds):
        ((roots, total),) = reader.read("taxonomy/largest", label=kind.capitalize(), n=n)
        if total > n:
            log.info("The %d largest of %s %ss. Name one, or raise -n.", n, f"{total:,}", kind)
        if roots:
            return list(roots)
    log.info("The data has no %s.", " or ".join(f"{kind}s" for kind in reversed(kinds)))
    return []


def _families(reader: Reader, roots: list[Entry], n: int, depth: int) -> Families:
    """One query for each kind of parent on each level."""
    families: Families = {}
    level = roots
    for _ in range(depth):
        parents, level = level, []
        for kind in PARENT_KINDS:
            if ids := list({parent["id"] for parent in parents if parent["kind"] == kind}):
                for parent, children, total in reader.read(f"taxonomy/{kind}", ids=ids, n=n):
                    families[kind, parent] = children, total
                    level += children
    return families


def _rows(
    entry: Entry, parent: Entry | None, level: int, depth: int, families: Families
) -> Iterator[Entry]:
    family = families.get((entry["kind"], entry["id"])) if level < depth else None
    children, total = family or ([], 0)
    above = {"parent_kind": parent["kind"], "parent_id": parent["id"]} if parent else {}
    yield entry | above | {"depth": level, "not_shown": total - len(children)}
    for child in children:
        yield from _rows(child, entry, level + 1, depth, families)
