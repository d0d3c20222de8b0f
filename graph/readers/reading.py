"""What a reader hands back."""

from collections import Counter
from dataclasses import dataclass, field

from tunegraph.graph.dataset import Dataset
from tunegraph.graph.progress import log
from tunegraph.graph.text import printable


@dataclass(frozen=True)
class Reading:
    """A data set, with an account of how it was read."""

    dataset: Dataset
    source: str
    """Where the data came from, in words for people."""
    notes: list[str] = field(default_factory=list)
    """How things were read, a sentence each."""
    skipped: Counter[str] = field(default_factory=Counter)
    """The number of rows left out, by cause."""
    is_sample: bool = False
    scale: float | None = None
    """The top of the scale that the source's ratings were on, where it had to be chosen."""


def tell_how_read(notes: list[str], skipped: Counter[str]) -> None:
    """Pass a reader's account on to the user. No row is left out in silence."""
    for note in notes:
        log.info("%s", printable(note))
    for cause, count in skipped.most_common():
        rows = "row" if count == 1 else "rows"
        log.warning("Skipped %s %s: %s.", f"{count:,}", rows, printable(cause))
