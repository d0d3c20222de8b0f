"""Deleting the edges between users and items, for `remove` and for held-out splits alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from tunegraph.graph.database import Transaction
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.writes.derive import Touched

INTERACTIONS = ("LISTENED", "RATED", "TAGGED")


def unlink(
    transaction: Transaction,
    pairs: Iterable[tuple[str, str, str]],
    types: Collection[str] = INTERACTIONS,
    *,
    below: bool = True,
) -> tuple[int, Touched]:
    """Delete the edges of each user, kind and item, and with `below` to its albums and tracks.

    Returns the number of given edges that went, and what must be rebuilt.
    """
    by_kind: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for user, kind, item in pairs:
        by_kind[kind][user].append(item)
    given, touched = 0, Touched()
    for kind, items in by_kind.items():
        (row,) = transaction.write(
            "write/unlink",
            label=LABELS[kind],
            users=list(items),
            items=list(items.values()),
            types=list(types),
            below=below and kind in ("album", "artist"),
        )
        given += row["given"]
        touched.update(Touched(set(items), set(row["taggers"]), set(row["tagged"])))
    return given, touched
