"""What a caller may ask of a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from tunegraph.graph.arrays import Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.lookup import find_item
from tunegraph.recommender.matrices.catalog import Catalog

_TRAITS = {"genre": ("Genre", "IN_GENRE"), "tag": ("Tag", "HAS_TAG")}


@dataclass(frozen=True)
class ListOptions:
    n: int = 10
    genre: str | None = None
    tag: str | None = None
    exclude: Sequence[str] = ()
    per_artist: int | None = None
    adventure: float = 0.0

    def __post_init__(self) -> None:
        for name, count in {"n": self.n, "per_artist": self.per_artist}.items():
            if count is not None and not (isinstance(count, Integral) and count >= 1):
                raise TunegraphError(f"{name} must be a whole number from 1, not {count!r}.")
        if not 0 <= self.adventure <= 1:
            raise TunegraphError(f"adventure must be from 0 to 1, not {self.adventure!r}.")

    def allowed(self, graph: Reader, catalog: Catalog, kind: str) -> Mask:
        """The items that pass the filters. Excluding an item excludes its albums and tracks."""
        allowed = catalog.of_kind(kind) & ~catalog.placeholders
        for trait, name in {"genre": self.genre, "tag": self.tag}.items():
            if name is not None:
                by, link = _TRAITS[trait]
                wanted = find_item(graph, name, (trait,)).id
                (found,) = graph.read(
                    "serving/described-by", id=wanted, by=by, type=link, label=LABELS[kind]
                )
                allowed &= catalog.marking(kind, found["ids"])
        for name in self.exclude:
            unwanted = find_item(graph, name)
            marked = catalog.marking(unwanted.kind, [unwanted.id])
            allowed &= ~marked & (catalog.ancestors @ marked == 0)
        return allowed
