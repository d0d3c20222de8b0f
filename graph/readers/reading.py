"""What a reader hands back."""

from collections import Counter
from dataclasses import dataclass, field

from tunegraph.graph.dataset import Dataset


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
