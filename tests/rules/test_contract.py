"""What every registered method must do, on listeners with planted tastes."""

from dataclasses import replace

import numpy as np
import pytest

from support.scoring import every_pair
from support.shared_graph import dataset_of, loaded
from tunegraph.recommender.matrices.live import guests
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.saved import read_object, write_object
from tunegraph.recommender.scorers.registry import all_methods
from tunegraph.recommender.split import Split

CAMPS = ("rock", "jazz")
USERS_A_CAMP = 20
N = 5


def planted_tastes():
    """Two camps of friends, who love and tag their own music and dislike a little of the rest."""
    random = np.random.default_rng(0)
    links, ratings, friendships, taggings = [], [], [], []
    tracks = {camp: [f"{camp} track {number}" for number in range(32)] for camp in CAMPS}
    for camp, other in zip(CAMPS, reversed(CAMPS), strict=True):
        for number, track in enumerate(tracks[camp]):
            album, artist = f"{camp} album {number // 4}", f"{camp} artist {number // 8}"
            links += [("track", track, "album", album), ("album", album, "artist", artist)]
            links += [("track", track, "artist", artist)]
            links += [("track", track, "genre", f"{camp} {style}") for style in "abc"]
        users = [f"{camp} fan {number}" for number in range(USERS_A_CAMP)]
        for user in users:
            loved = random.choice(tracks[camp], 16, replace=False)
            ratings += [(user, "track", track, random.integers(80, 101)) for track in loved]
            disliked = random.choice(tracks[other], 4, replace=False)
            ratings += [(user, "track", track, random.integers(0, 21)) for track in disliked]
            friendships += [(user, friend) for friend in random.choice(users, 3)]
            taggings += [(user, "track", t, f"{camp} {random.integers(3)}") for t in loved[:4]]
    return dataset_of(
        users=[("silent", "silent")],
        links=links,
        ratings=ratings,
        friendships=friendships,
        taggings=taggings,
    )


@pytest.fixture(scope="module")
def split(neo4j, tmp_path_factory):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), planted_tastes()) as app:
        yield Split.whole(app.database, app.home)


@pytest.fixture(scope="module", params=all_methods())
def method(request):
    return all_methods()[request.param]


@pytest.fixture(scope="module")
def scorer(method, split):
    assert method.lacks(split.community, "track") is None
    scorer = method.build()
    scorer.train(split, "track", ["top-n"], seed=0)
    return scorer


@pytest.fixture
def fans(split):
    histories = split.community.histories
    return histories[np.flatnonzero(histories.ids != "silent")[:8]]


@pytest.fixture
def tracks(split):
    return split.catalog.of_kind("track")


def camps(ids):
    return np.array([each.split()[0] for each in ids])


def test_lists_follow_the_planted_tastes(method, scorer, split, fans, tracks):
    best = scorer.top(fans, N, tracks, split.database).pairs
    assert np.bincount(best.rows).tolist() == [N] * len(fans)
    if method.name != "popular":
        assert np.mean(camps(split.catalog.ids[best.items]) == camps(fans.ids[best.rows])) >= 0.8


def test_a_list_is_sorted_by_the_scores_of_its_pairs(scorer, split, fans, tracks):
    best = scorer.top(fans, N, tracks, split.database)
    assert best.pairs.best_first(best.scores).tolist() == list(range(len(best.pairs)))
    scores = scorer.score(fans, best.pairs, split.database)
    np.testing.assert_allclose(scores, best.scores, rtol=1e-3, atol=1e-5)


def test_a_list_leaves_out_nothing_better(scorer, split, fans, tracks):
    best = scorer.top(fans, N, tracks, split.database)
    pairs = every_pair(fans, scorer)
    pairs = pairs[scorer.eligible(fans, pairs, tracks) & ~np.isin(pairs.keys, best.pairs.keys)]
    last = best.scores[best.pairs.bounds(len(fans))[1:] - 1]
    assert not (scorer.score(fans, pairs, split.database) > last[pairs.rows] + 1e-4).any()


def test_a_list_holds_nothing_known_or_disallowed(scorer, split, fans, tracks):
    allowed = tracks & (np.arange(len(tracks)) % 3 == 0)
    best = scorer.top(fans, 100, allowed, split.database).pairs
    assert set(best.rows) == set(range(len(fans)))
    assert allowed[best.items].all()
    assert not fans.known(split.catalog).toarray()[best.rows, best.items].any()
    assert len(np.unique(best.keys)) == len(best)
    assert len(scorer.top(fans, N, np.zeros_like(tracks), split.database).pairs) == 0


def test_no_pairs_and_no_users(scorer, split, fans, tracks):
    assert scorer.score(fans, Pairs.union([]), split.database).shape == (0,)
    assert scorer.score(fans[:0], Pairs.union([]), split.database).shape == (0,)
    assert len(scorer.top(fans[:0], N, tracks, split.database).pairs) == 0


def strangers(split, fans):
    community = split.community
    guest = guests(fans.ratings[:1], community)
    return {
        "guest": guest,
        "unknown user": replace(guest, ids=np.array(["nobody"], dtype=object)),
        "empty history": community.histories[community.members.of(["silent"])],
    }


@pytest.mark.parametrize("who", ["guest", "unknown user", "empty history"])
def test_strangers_get_scores_or_no_evidence(method, scorer, split, fans, tracks, who):
    user = strangers(split, fans)[who]
    pairs = every_pair(user, scorer)
    scores = scorer.score(user, pairs, split.database)
    assert scores.shape == (len(pairs),)
    assert not np.isinf(scores).any()
    best = scorer.top(user, N, tracks, split.database)
    assert np.isfinite(best.scores).all()
    assert scorer.eligible(user, best.pairs, tracks).all()

    if method.name == "popular":
        assert len(best.pairs) == N
    elif who != "empty history" and method.runs_in == "Cypher":
        assert np.isnan(scores).all()
    elif who != "empty history" and method.runs_in == "Python" and not method.needs:
        assert set(camps(split.catalog.ids[best.pairs.items])) == set(camps(fans.ids[:1]))


def test_a_saved_model_gives_the_same_answers(scorer, split, fans, tracks, tmp_path):
    write_object(scorer, tmp_path)
    pairs = every_pair(fans, scorer)
    answers = [
        (each.score(fans, pairs, split.database), each.top(fans, N, tracks, split.database))
        for each in (scorer, read_object(tmp_path))
    ]
    (scores, best), (saved_scores, saved_best) = answers
    np.testing.assert_array_equal(saved_scores, scores)
    np.testing.assert_array_equal(saved_best.pairs.keys, best.pairs.keys)


@pytest.mark.parametrize(
    ("name", "setting", "poor_value"),
    [("similar-listeners", "threshold", 0.9), ("top-tags", "tags", 1)],
)
def test_tuning_replaces_a_poor_setting(split, name, setting, poor_value):
    scorer = all_methods()[name].build({setting: poor_value, "tune": True})
    scorer.train(split, "track", ["will-listen"], seed=0)
    assert getattr(scorer, setting) in set(scorer.choices[setting]) - {poor_value}
    assert scorer.community is split.community
