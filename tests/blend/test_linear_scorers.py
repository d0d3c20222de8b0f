"""`ease` and `rp3` against plain dense NumPy versions."""

import logging

import numpy as np
import pandas as pd
import pytest

from support.planted import long_tailed
from support.scoring import fitted
from tunegraph.graph.dataset import Dataset
from tunegraph.recommender.matrices.community import Community


def community_of(users, items):
    user, item = long_tailed(users, items, head=30).nonzero()
    listens = pd.DataFrame({"user": user, "item": item}).astype(str)
    plays = np.random.default_rng(0).integers(1, 99, len(listens))
    return Community.of(Dataset.from_ids(listens=listens.assign(kind="artist", plays=plays)))


@pytest.mark.parametrize("shape", [(30, 90), (120, 20)], ids=["wide", "tall"])
def test_ease_equals_the_closed_form_on_either_side(shape):
    community = community_of(*shape)
    ease = fitted("ease", community, "artist", regularisation=3, damping=0.2)
    assert (ease.by_item is not None) == (shape[0] < shape[1])

    weights = community.strengths(community.histories).toarray() * community.listeners**-0.2
    inverse = np.linalg.inv(weights.T @ weights + 3 * np.eye(weights.shape[1]))
    expected = weights @ (np.eye(len(inverse)) - inverse / np.diag(inverse))
    np.testing.assert_allclose(ease.score_all(community.histories), expected, atol=1e-4)


def test_ease_that_would_not_fit_keeps_the_most_played_items_and_says_so(caplog):
    community = community_of(60, 90)
    with caplog.at_level(logging.INFO, "tunegraph"):
        ease = fitted("ease", community, "artist", largest_side=10)
    scored = ~np.isnan(ease.score_all(community.histories)).all(axis=0)
    assert scored.sum() == 10
    assert community.listeners[scored].min() >= community.listeners[~scored].max()
    assert "10 most played" in caplog.text


def test_rp3_equals_the_product_of_its_three_steps():
    community = community_of(30, 60)
    likes = community.likes(community.histories, "artist").toarray()
    to_items = (likes / likes.sum(axis=1, keepdims=True)) ** 0.7
    to_users = (likes / likes.sum(axis=0)).T ** 0.7
    to_others = to_items @ to_users * (1 - np.eye(len(likes)))
    expected = to_others @ to_items / likes.sum(axis=0) ** 0.4

    scores = fitted("rp3", community, "artist", alpha=0.7, beta=0.4).score_all(community.histories)
    np.testing.assert_allclose(np.nan_to_num(scores), expected, rtol=1e-4)
