"""Users and tags whose activity lies more than three standard deviations from the mean."""

import numpy as np

from tunegraph.graph.arrays import Ints, Mask
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.progress import log
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.split import Split

_DEVIATIONS = 3


def outlying(counts: Ints) -> Mask:
    """Which counts are outliers. A count of 0 is inactivity: it is not judged, nor averaged."""
    active = counts[counts > 0]
    if len(active) < 2:
        return np.zeros(len(counts), dtype=bool)
    far: Mask = np.abs(counts - active.mean()) > _DEVIATIONS * active.std(ddof=1)
    return far & (counts > 0)


def tag_activity(dataset: Dataset) -> Ints:
    """How often each tag was assigned."""
    return np.bincount(dataset.taggings["tag"], minlength=len(dataset.tags))


def user_activity(dataset: Dataset) -> Ints:
    """Each user's tag assignments or, in data with no tags, listens and ratings."""
    tables = [dataset.taggings] if len(dataset.taggings) else [dataset.listens, dataset.ratings]
    counts = [np.bincount(table["user"], minlength=len(dataset.users)) for table in tables]
    return np.asarray(np.sum(counts, axis=0))


def without_outliers(split: Split) -> Split:
    """Hold out all that outlying users have played, rated and tagged.

    They keep their place and their friendships, but teach a model nothing and are asked nothing.
    """
    dataset = split.dataset
    dropped = outlying(user_activity(dataset))
    measure = "tag assignments" if len(dataset.taggings) else "listens and ratings"
    log.info("Leaving out %s users whose number of %s is an outlier.", dropped.sum(), measure)
    theirs = [
        table[dropped[table["user"]]]
        for table in (dataset.listens, dataset.ratings, dataset.taggings)
    ]
    return split.without(
        Pairs.union(Pairs(table["user"].to_numpy(), table["item"].to_numpy()) for table in theirs)
    )
