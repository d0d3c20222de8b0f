"""What the report says about a data set: ranges, spreads, outliers and the long tail."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Ints
from tunegraph.graph.database import Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.kinds import ITEM_KINDS, LABELS
from tunegraph.recommender.evaluation.outliers import outlying, tag_activity, user_activity

_HEAD_SHARES = (0.01, 0.1)


@dataclass(frozen=True)
class Outliers:
    noun: str
    measure: str
    active: int
    mean: float
    deviation: float
    found: pd.DataFrame
    """The `name` and the `count` of each, farthest from the mean first."""


@dataclass(frozen=True)
class Tail:
    heads: dict[float, float]
    """For a share of the items, the most heard first, their share of the listening."""
    half: int
    """How many items make up half of the listening."""
    heard_once: float
    unheard: int


def read_audiences(reader: Reader) -> dict[str, pd.DataFrame]:
    """For each kind that is heard, coarsest first: `name` and `listeners` by id, most first."""
    audiences: dict[str, pd.DataFrame] = {}
    for kind in reversed(ITEM_KINDS):
        (found,) = reader.read("report/audiences", label=LABELS[kind])
        if any(found["listeners"]):
            table = pd.DataFrame(dict(found))
            table = table.sort_values(["listeners", "id"], ascending=[False, True])
            audiences[kind] = table.set_index("id")
    return audiences


def spreads(dataset: Dataset, audiences: dict[str, pd.DataFrame]) -> dict[tuple[str, str], Ints]:
    """Counts by what is counted and for whom, such as tags per user. Zeros are left out."""
    counts = {
        ("listeners", kind): table["listeners"].to_numpy() for kind, table in audiences.items()
    }
    counts["listens", "user"] = np.bincount(dataset.listens["user"])
    counts["ratings", "user"] = np.bincount(dataset.ratings["user"])
    counts["plays", "listen"] = dataset.listens["plays"].to_numpy()
    counts["friends", "user"] = np.bincount(dataset.friendships.to_numpy().ravel())
    counts["tags", "user"] = np.bincount(dataset.taggings.drop_duplicates(["user", "tag"])["user"])
    tags = np.bincount(
        dataset.taggings.drop_duplicates(["item", "tag"])["item"], minlength=len(dataset.items)
    )
    for kind in reversed(ITEM_KINDS):
        counts["tags", kind] = tags[(dataset.items["kind"] == kind).to_numpy()]
    counts["assignments", "tag"] = tag_activity(dataset)
    return {name: values[values > 0] for name, values in counts.items() if values.any()}


def ranges(dataset: Dataset, counts: dict[tuple[str, str], Ints]) -> list[tuple[object, ...]]:
    """The name, the least, the median, the mean and the most of each quantity."""
    quantities = {f"{counted} per {each}": values for (counted, each), values in counts.items()}
    if len(dataset.ratings):
        quantities["rating"] = dataset.ratings["rating"].to_numpy()
    return [
        (name, values.min(), np.median(values), values.mean(dtype=np.float64), values.max())
        for name, values in quantities.items()
    ]


def outliers(dataset: Dataset) -> list[Outliers]:
    """By the same rule as `--drop-outliers`."""
    measure = "tag assignments" if len(dataset.taggings) else "listens and ratings"
    subjects = [
        ("tag", "assignments", dataset.tags, tag_activity(dataset)),
        ("user", measure, dataset.users, user_activity(dataset)),
    ]
    results = []
    for noun, measure, nodes, counts in subjects:
        if len(active := counts[counts > 0]) > 1:
            found = nodes.assign(count=counts, distance=abs(counts - active.mean()))
            found = found[outlying(counts)].sort_values(["distance", "id"], ascending=[False, True])
            results.append(
                Outliers(noun, measure, len(active), active.mean(), active.std(ddof=1), found)
            )
    return results


def tail(listeners: Ints) -> Tail:
    heard = np.sort(listeners[listeners > 0])[::-1]
    shares = np.cumsum(heard) / heard.sum()
    sizes = {share: round(share * len(heard)) for share in _HEAD_SHARES}
    return Tail(
        heads={share: shares[size - 1] for share, size in sizes.items() if size},
        half=int(np.searchsorted(shares, 0.5)) + 1,
        heard_once=float(np.mean(heard == 1)),
        unheard=len(listeners) - len(heard),
    )
