"""`user-knn` against dense pandas, and on the real data."""

import numpy as np
import pandas as pd
import pytest

from support.scoring import fitted, listed, members, scores_by_id
from support.shared_graph import dataset_of
from tunegraph.graph.readers.source import read_source
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.live import guests
from tunegraph.recommender.matrices.sparse import with_values

RANDOM = np.random.default_rng(0)
AMOUNTS = pd.DataFrame(RANDOM.integers(0, 101, (12, 15))).rename(index=str, columns=str)
AMOUNTS = AMOUNTS.where(RANDOM.random(AMOUNTS.shape) < 0.6)
FRIENDS = ["1", "2", "3", "4", "5"]


def community_of(table):
    amounts = AMOUNTS.stack().dropna().items()
    rows = [(user, "artist", item, amount) for (user, item), amount in amounts]
    if table == "listens":
        rows = [(*row[:3], row[3] + 1, np.nan) for row in rows]
    return Community.of(dataset_of(friendships=[("0", f) for f in FRIENDS], **{table: rows}))


def dense_predictions(amounts, ratings, normalise, friend_weight):
    if normalise == "user":
        spread = amounts.max(axis=1) - amounts.min(axis=1)
        vectors = amounts.sub(amounts.mean(axis=1), axis=0).div(spread, axis=0).fillna(0)
    else:
        filled = amounts.fillna(0)
        vectors = (filled - filled.mean()) / (filled.max() - filled.min())
    units = vectors.div(np.linalg.norm(vectors, axis=1), axis=0)
    weights = (units @ units.loc["0"]).drop("0").nlargest(5)
    weights = weights[weights > 0]
    weights[weights.index.isin(FRIENDS)] *= friend_weight
    deviations = ratings.sub(ratings.mean(axis=1), axis=0).loc[weights.index]
    shifts = weights @ deviations.dropna(axis=1, how="all").fillna(0) / weights.sum()
    return (ratings.loc["0"].mean() + shifts).clip(0, 100).to_dict()


@pytest.mark.parametrize("table", ["listens", "ratings"])
@pytest.mark.parametrize("normalise", ["user", "item"])
@pytest.mark.parametrize(("method", "friend_weight"), [("user-knn", 1), ("user-knn-friends", 2)])
def test_predictions_equal_the_dense_formula(table, normalise, method, friend_weight):
    amounts = ratings = AMOUNTS
    if table == "listens":
        amounts, ratings = AMOUNTS + 1, 100 * AMOUNTS.rank(axis=1, method="max", pct=True)
    scorer = fitted(method, community_of(table), "artist", normalise=normalise)
    wanted = dense_predictions(amounts, ratings, normalise, friend_weight)
    assert scores_by_id(scorer, "0") == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize("normalise", ["user", "item"])
def test_a_list_of_favourites_finds_neighbours(normalise):
    community = community_of("listens")
    scorer = fitted("user-knn", community, "artist", normalise=normalise)
    guest = guests(with_values(members(community, "0").ratings, 100), community)
    assert len(scorer.nearest(guest).pairs) > 0


@pytest.mark.parametrize("method", ["user-knn", "similar-listeners"])
def test_a_member_who_has_left_counts_for_nothing(method):
    community = community_of("ratings")
    scorer = fitted(method, community, "artist")
    before = scores_by_id(scorer, "0")
    closest = int(scorer.similarities(members(community, "0")).argmax())
    remaining = community.without_member(closest)
    scorer.forget(remaining)
    assert scores_by_id(scorer, "0") == scores_by_id(fitted(method, remaining, "artist"), "0")
    assert scores_by_id(scorer, "0") != before
    assert listed(scorer, "0", 1)


@pytest.fixture(scope="module")
def hetrec(real_data):
    return Community.of(read_source(real_data / "hetrec2011-lastfm-2k.zip").dataset)


@pytest.mark.parametrize(
    ("method", "normalise", "neighbours"),
    [
        ("user-knn", "user", ["1866", "428", "1210", "1209", "374"]),
        ("user-knn", "item", ["1454", "243", "1585", "1220", "1785"]),
        ("user-knn-friends", "item", ["1585", "1454", "243", "1220", "1785"]),
    ],
)
def test_the_published_neighbours_of_user_2(hetrec, method, normalise, neighbours):
    scorer = fitted(method, hetrec, "artist", normalise=normalise)
    nearest = scorer.nearest(members(hetrec, "2"))
    assert hetrec.histories.ids[nearest.pairs.items].tolist() == neighbours
