"""What each task and split holds out and asks. None of this needs the graph."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support.evaluation import artist_listeners, in_memory, track_listeners
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.source import read_source
from tunegraph.recommender.evaluation import outliers
from tunegraph.recommender.evaluation.ratings import HeldOutRatings
from tunegraph.recommender.evaluation.splits import Splitter
from tunegraph.recommender.evaluation.tasks import draw, draw_negatives, own_pairs, values_at
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.base import TASKS

ARTISTS = in_memory(artist_listeners())
RATED = in_memory(track_listeners(rated=True))


def drawn(task, split, kind, seed=0, **options):
    return draw(task, split.community, kind, np.random.default_rng(seed), **options)


def per_user(pairs, split):
    return np.bincount(pairs.rows, minlength=len(split.community))


def ratings_of(pairs, split):
    return values_at(split.community.histories.ratings, pairs)


def plays(rows):
    table = pd.DataFrame(rows, columns=["user", "item", "plays"])
    return in_memory(Dataset.from_ids(listens=table.assign(kind="artist")))


@pytest.mark.parametrize("task", TASKS)
def test_questions_follow_the_seed_and_stand_in_an_order_that_hides_the_label(task):
    first, again, other = (drawn(task, ARTISTS, "artist", seed) for seed in (0, 0, 1))
    assert (np.diff(first.pairs.keys) > 0).all()
    assert np.array_equal(first.pairs.keys, again.pairs.keys)
    assert not np.array_equal(first.pairs.keys, other.pairs.keys)
    assert np.isin(first.positives.keys, first.hidden.keys).all()
    assert drawn(task, ARTISTS, "artist", users=np.array([9, 3])).users.tolist() == [3, 9]


def test_top_n_hides_a_fifth_and_a_hidden_dislike_is_no_hit():
    questions = drawn("top-n", RATED, "track")
    own = per_user(own_pairs(RATED.community, "track"), RATED)
    assert np.array_equal(per_user(questions.hidden, RATED), np.rint(own / 5))
    assert RATED.community.lowest_like == 50
    assert np.array_equal(questions.labels, ratings_of(questions.pairs, RATED) >= 50)
    assert not questions.labels.all()


def test_will_listen_adds_one_unheard_item_for_each_hidden_pair():
    questions = drawn("will-listen", ARTISTS, "artist")
    negatives = questions.pairs[~questions.labels]
    assert np.array_equal(questions.positives.keys, questions.hidden.keys)
    assert np.array_equal(per_user(negatives, ARTISTS), per_user(questions.hidden, ARTISTS))
    assert np.isnan(ratings_of(negatives, ARTISTS)).all()


def test_pick_three_asks_three_loved_and_three_unrated_of_users_with_four_loved():
    questions = drawn("pick-three", RATED, "track")
    own = own_pairs(RATED.community, "track")
    loved = own[(ratings_of(own, RATED) >= 80) & (RATED.community.listeners[own.items] >= 3)]
    expected = 3 * (per_user(loved, RATED) >= 4)
    negatives = questions.pairs[~questions.labels]
    assert np.array_equal(per_user(questions.positives, RATED), expected)
    assert np.array_equal(per_user(negatives, RATED), expected)
    assert np.isin(questions.positives.keys, loved.keys).all()
    assert np.isnan(ratings_of(negatives, RATED)).all()


def test_pick_three_negatives_follow_the_number_of_high_ratings():
    fans = {"one": [90, 10, 10], "three": [90, 80, 100], "none": [70, 70, 70], "rare": [90, 90]}
    rows = [(f"u{u}", item, r) for item, given in fans.items() for u, r in enumerate(given)]
    table = pd.DataFrame(rows, columns=["user", "item", "rating"]).assign(kind="track")
    askers = pd.DataFrame({"id": [f"new{n}" for n in range(2_000)]})
    community = in_memory(Dataset.from_ids(users=askers, ratings=table)).community
    rows, rng = community.members.of(askers["id"]), np.random.default_rng(0)
    items = draw_negatives("pick-three", community, "track", rows, rng)
    shares = pd.Series(community.catalog.ids[items]).value_counts(normalize=True)
    assert shares.to_dict() == pytest.approx({"three": 0.75, "one": 0.25}, abs=0.03)


def test_a_user_who_has_heard_nearly_everything_gets_what_is_left():
    community = plays([("all", str(n), 1) for n in range(300)] + [("other", "left", 1)]).community
    rows, rng = community.members.of(["all"] * 3), np.random.default_rng(0)
    items = draw_negatives("will-listen", community, "artist", rows, rng)
    assert sorted(items) == [-1, -1, *community.catalog.positions("artist", ["left"])]


def test_an_item_left_without_listeners_and_a_placeholder_are_no_candidates():
    whole = plays([(u, item, 1) for u in "ab" for item in ("both", "[unknown]", f"only {u}")])
    table = pd.DataFrame({"user": "a", "item": ["only a", "both"]})
    trial = Splitter(whole, "top-n", "artist").from_table(table)
    assert set(whole.catalog.ids[trial.candidates]) == {"both", "only b"}
    assert trial.labels.sum() == 2


def test_a_file_counts_the_pairs_that_the_data_lacks(caplog):
    whole = plays([("a", "x", 1), ("a", "y", 1), ("b", "z", 1)])
    table = pd.DataFrame({"user": ["a", "a", "a", "a", "nobody"], "item": list("xxz?x")})
    trial = Splitter(whole, "top-n", "artist").from_table(table)
    assert trial.labels.tolist() == [True] * 3
    assert "unknown users, which are left out: 1" in caplog.text
    assert "not in the data, which are still asked: 2" in caplog.text
    with pytest.raises(TunegraphError, match="No held-out pair names"):
        Splitter(whole, "top-n", "artist").from_table(table.tail(1))


def test_a_split_by_time_hides_each_users_latest_items():
    training = Splitter(ARTISTS, "top-n", "artist").by_time().training.dataset.listens
    hidden = pd.concat([ARTISTS.dataset.listens, training]).drop_duplicates(keep=False)
    assert (hidden.groupby("user")["time"].min() > training.groupby("user")["time"].max()).all()
    with pytest.raises(TunegraphError, match="no times"):
        Splitter(RATED, "top-n", "track").by_time()


def test_an_artist_is_dated_by_the_first_play_of_any_of_its_tracks():
    dataset = track_listeners()
    listens = dataset.listens.assign(time=np.random.default_rng(0).random(len(dataset.listens)))
    trial = Splitter(in_memory(replace(dataset, listens=listens)), "top-n", "artist").by_time()
    first = listens.assign(item=trial.whole.catalog.parents("artist")[listens["item"]])
    first = first.groupby(["user", "item"])["time"].min()
    for user in trial.members:
        hidden = trial.questions.hidden.items[trial.questions.hidden.rows == user]
        assert set(hidden) == set(first[user].nlargest(len(hidden)).index)


def test_new_items_lose_every_listener_and_are_the_only_candidates():
    trial = Splitter(RATED, "top-n", "track").new_items()
    assert trial.candidates.sum() == 10
    assert not trial.training.community.listeners[trial.candidates].any()
    assert trial.candidates[trial.pairs.items].all()


def test_new_users_keep_a_few_items_and_no_tags_on_others():
    trial = Splitter(ARTISTS, "top-n", "artist").new_users()
    assert set(trial.history_lengths) == {1, 3, 10}
    assert not np.isnan(values_at(trial.users.ratings, Pairs(*trial.users.tagged.nonzero()))).any()


def test_held_out_plays_are_ranked_against_the_training_history():
    whole = plays([("a", f"x{count}", count) for count in (1, 2, 3, 4, 5, 9)] + [("b", "y", 3)])
    table = pd.DataFrame({"user": "a", "item": ["x3", "x9"]})
    ratings = HeldOutRatings.of(Splitter(whole, "top-n", "artist").from_table(table))
    actual = dict(zip(whole.catalog.ids[ratings.pairs.items], ratings.actual, strict=True))
    assert actual == {"x3": 50, "x9": 100}
    assert ratings.user_means.tolist() == [62.5, 62.5]


def test_validation_rows_come_from_the_training_data_alone():
    trial = Splitter(ARTISTS, "will-listen", "artist").at_random()
    assert not np.isin(trial.validation.questions.hidden.keys, trial.questions.hidden.keys).any()
    assert np.isnan(ratings_of(trial.questions.hidden, trial.validation.training)).all()


def test_an_outlying_user_is_neither_learned_from_nor_asked():
    rows = [(f"u{u}", f"x{n}", 1) for u in range(20) for n in range(5)]
    whole = outliers.without_outliers(plays(rows + [("robot", f"x{n}", 1) for n in range(90)]))
    assert len(whole.dataset.listens) == len(rows)
    assert "robot" not in Splitter(whole, "top-n", "artist").at_random().users.ids
    table = pd.DataFrame({"user": ["robot", "u0"], "item": "x0"})
    assert Splitter(whole, "top-n", "artist").from_table(table).users.ids.tolist() == ["u0"]


def test_the_outliers_of_hetrec(real_data):
    dataset = read_source(real_data / "hetrec2011-lastfm-2k.zip").dataset
    assert outliers.outlying(outliers.tag_activity(dataset)).sum() == 68
    # The published 40 counts the tag rows on artists that the archive does not list.
    assert outliers.outlying(outliers.user_activity(dataset)).sum() == 41
