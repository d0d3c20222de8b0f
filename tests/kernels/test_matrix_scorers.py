import subprocess
import sys

import numpy as np
import pytest

from support.planted import two_camps
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.saved import read_object, write_object
from tunegraph.recommender.scorers import als, als_explicit, item_knn
from tunegraph.recommender.scorers.als import BATCH, Als
from tunegraph.recommender.scorers.item_knn import ItemKnn

METHODS = {module.METHODS[0].name: module.METHODS[0] for module in (als, als_explicit, item_knn)}


@pytest.fixture(scope="module")
def community():
    return two_camps()


def fitted(scorer, community):
    scorer.fit(community, "artist")
    return scorer


def top(scorer, users, n=3):
    return scorer.top(users, n, scorer.community.catalog.of_kind("artist"), None)


@pytest.mark.parametrize("name", ["als", "item-knn"])
def test_lists_hold_new_artists_of_the_users_camp(community, name):
    pairs = top(fitted(METHODS[name].build(), community), community.histories).pairs
    users, artists = community.histories.ids[pairs.rows], community.catalog.ids[pairs.items]
    assert len(pairs) == 3 * 120
    assert (users.astype(int) % 2 == artists.astype(int) % 2).all()
    assert not community.histories.plays.toarray()[pairs.rows, pairs.items].any()


@pytest.mark.parametrize("name", METHODS)
def test_pairs_score_as_in_the_full_table_and_no_evidence_is_nan(community, name):
    scorer = fitted(METHODS[name].build(), community)
    table = scorer.score_all(community.histories)
    pairs = Pairs(*np.nonzero(np.ones_like(table)))
    scores = scorer.score(community.histories, pairs, None)
    np.testing.assert_allclose(scores, table.ravel(), atol=1e-4)
    assert np.isnan(table[community.members.of(["silent"])]).all()
    assert np.isnan(table[:, community.catalog.positions("artist", ["unheard"])]).all()
    assert np.isfinite(table).mean() > 0.4
    assert len(scorer.score(community.histories[:0], pairs[:0], None)) == 0


def test_a_batch_gets_the_lists_that_single_requests_get(community):
    scorer, users = fitted(Als(regularisation=3), community), community.histories
    assert len(users) >= BATCH
    batch = top(scorer, users)
    singles = [top(scorer, users[row : row + 1]) for row in range(len(users))]
    assert batch.pairs.items.tolist() == [item for each in singles for item in each.pairs.items]
    np.testing.assert_allclose(batch.scores, np.hstack([s.scores for s in singles]), atol=1e-4)


def test_adopted_factors_replace_the_fitted_ones(community):
    source, adopter = fitted(Als(regularisation=3), community), fitted(Als(seed=1), community)
    adopter.fold_in(community.histories)
    adopter.adopt(community, "artist", source.item_factors.astype(float), 3)
    np.testing.assert_array_equal(*(s.score_all(community.histories) for s in (source, adopter)))


def test_faded_factors_are_no_evidence(community):
    faded = np.full((len(community.catalog), 4), 1e-7)
    faded[community.catalog.positions("artist", ["1", "3"])] = 1
    scorer = Als()
    scorer.adopt(community, "artist", faded, 3)
    pairs = top(scorer, community.histories).pairs
    assert set(community.catalog.ids[pairs.items]) == {"1", "3"}
    assert (community.histories.ids[pairs.rows].astype(int) % 2 == 1).all()


def test_a_saved_model_serves_one_user_without_numba(community, tmp_path):
    for name, method in METHODS.items():
        scorer = fitted(method.build(), community)
        (tmp_path / name).mkdir()
        write_object(scorer, tmp_path / name)
        both = scorer, read_object(tmp_path / name)
        np.testing.assert_array_equal(*(each.score_all(community.histories) for each in both))
    script = """
import pathlib, sys
from tunegraph.recommender.saved import read_object
from tunegraph.recommender.scorers import als, als_explicit, item_knn
for model in map(read_object, pathlib.Path(sys.argv[1]).iterdir()):
    user = model.community.histories[model.community.members.of(["0"])]
    print(len(model.top(user, 3, model.community.catalog.of_kind("artist"), None).pairs))
print("numba" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output.split() == ["3", "3", "3", "False"]


def test_long_histories_are_sampled_for_the_neighbours(community):
    whole, sampled = (fitted(ItemKnn(longest_history=size), community) for size in (40, 2))
    assert 0 < sampled.similarities.sum() < whole.similarities.sum() / 2


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("als", "factors", "0"),
        ("als", "factors", "2.5"),
        ("als", "factors", "100000"),
        ("als", "alpha", "1"),
        ("als", "alpha", "1e30"),
        ("als", "regularisation", "1e30"),
        ("als", "iterations", "0"),
        ("als-explicit", "factors", "0"),
        ("item-knn", "neighbours", "0"),
        ("item-knn", "longest_history", "1"),
    ],
)
def test_unusable_settings_are_refused_by_name(name, setting, value):
    with pytest.raises(TunegraphError, match=f"setting {setting} must be"):
        METHODS[name].build({setting: value})
