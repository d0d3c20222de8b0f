"""Small data with a known answer, for the numerical methods."""

import numpy as np
import pandas as pd
from scipy import sparse

from tunegraph.graph.dataset import Dataset
from tunegraph.recommender.matrices.community import Community


def long_tailed(users, items, seed=0, head=8.0):
    """A 0/1 matrix with popular items, many with one listener or none, and an empty first row."""
    chances = head / (head + np.arange(items)) ** 1.5
    heard = np.random.default_rng(seed).random((users, items)) < chances
    heard[0] = False
    return sparse.csr_array(heard, dtype=np.float32)


def two_camps(users=120, artists=40, seed=0):
    """Users who have heard half of the artists of their own parity, and no others.

    The user `silent` and the artist `unheard` have no listens.
    """
    user, artist = np.nonzero(np.random.default_rng(seed).random((users, artists)) < 0.5)
    listens = pd.DataFrame({"user": user, "item": artist})[user % 2 == artist % 2].astype(str)
    dataset = Dataset.from_ids(
        users=pd.DataFrame({"id": ["silent"], "name": ["silent"]}),
        items=pd.DataFrame({"kind": ["artist"], "id": ["unheard"], "name": ["unheard"]}),
        listens=listens.assign(kind="artist", plays=1),
    )
    return Community.of(dataset)
