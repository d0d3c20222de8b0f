"""What a person has put in the graph by hand that a data set cannot hold, nor a new store get."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from tunegraph.graph.database import Reader
from tunegraph.graph.kinds import ITEM_KINDS, LABELS

_ITEMS = tuple(LABELS[kind] for kind in ITEM_KINDS)
_NODE_PROPERTIES = ("id", "name", "key", "personal", "derived")


class _Shape(NamedTuple):
    starts: Collection[str]
    ends: Collection[str]
    properties: Collection[str] = ()
    always_derived: bool = False


_SHAPES = {
    "ON_ALBUM": _Shape(["Track"], ["Album"]),
    "BY": _Shape(["Track", "Album"], ["Artist"]),
    "IN_GENRE": _Shape(_ITEMS, ["Genre"], ["derived"]),
    "LISTENED": _Shape(["User"], _ITEMS, ["plays", "time", "imported", "derived"]),
    "RATED": _Shape(["User"], [*_ITEMS, "Genre"], ["rating", "time", "derived"]),
    "FRIEND": _Shape(["User"], ["User"]),
    "TAGGED": _Shape(["User"], _ITEMS, ["tags"]),
    "HAS_TAG": _Shape(_ITEMS, ["Tag"], ["users", "derived"], True),
    "USES_TAG": _Shape(["User"], ["Tag"], ["times", "derived"], True),
    "SIMILAR_TO": _Shape(_ITEMS, _ITEMS, ["rank", "score", "derived"], True),
    "RECOMMENDED": _Shape(["User"], _ITEMS, ["rank", "score", "reasons", "derived"], True),
}


def foreign_data(reader: Reader) -> Iterator[str]:
    """Describe what a replacement would keep: other labels and other relationship types."""
    (found,) = reader.read("write/foreign", types=list(_SHAPES))
    if found["labels"]:
        yield "nodes with labels of your own"
    for type_ in found["types"]:
        yield f"{type_} relationships"


def handmade_data(reader: Reader) -> Iterator[str]:
    """Describe what an addition would keep."""
    yield from foreign_data(reader)
    yield from unusual_edits(reader)


def unusual_edits(reader: Reader) -> Iterator[str]:
    """Describe what is at our nodes and in no extraction. The last check walks every edge."""
    for (label, *others), properties, is_text in reader.read("write/node-shapes"):
        if others:
            yield "nodes with labels of your own"
        if not is_text:
            yield f"{label} nodes whose id or name is not text"
        for name in set(properties).difference(_NODE_PROPERTIES):
            yield f"the property {name} on {label} nodes"
    yield from (record["description"] for record in reader.read("write/odd-values"))
    for start, type_, end, properties, marks, repeated in reader.read("write/edge-shapes"):
        shape = _SHAPES.get(type_, _Shape([], []))
        given_only = shape.always_derived and "derived" not in properties
        odd_mark = any(mark is not True for mark in marks)
        if given_only or odd_mark or start not in shape.starts or end not in shape.ends:
            yield f"your own {type_} relationships from {start} to {end} nodes"
        for name in set(properties).difference(shape.properties):
            yield f"the property {name} on {type_} relationships"
        if repeated:
            yield f"a second {type_} relationship between the same two nodes"
