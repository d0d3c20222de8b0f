"""Training the blend: its settings, tuning, tiny data, and quality on real data."""

import json

import pandas as pd
import pytest

from support.evaluation import artist_listeners, load
from tunegraph.recommender import TunegraphError


def test_a_handful_of_listens_is_enough_to_recommend(app):
    plays = [("ann", "Low"), ("ann", "Can"), ("bo", "Low"), ("bo", "Can"), ("bo", "Neu!")]
    app.load(pd.DataFrame([*plays, ("cy", "ABBA")], columns=["user", "artist"]))
    assert app.recommend("ann")["name"].tolist() == ["Neu!", "ABBA"]


def test_users_with_one_listen_each_can_be_trained_on(app):
    app.load(pd.DataFrame([("ann", "Low"), ("bo", "Can")], columns=["user", "artist"]))
    assert app.recommend("ann")["name"].tolist() == ["Can"]


def test_parts_can_be_added_and_dropped(app):
    load(app, artist_listeners())
    app.train(settings={"add": "friends-of-friends", "drop": "ease", "folds": 1})
    parts = set(app.explain("u0", "artist:a1")["part"])
    assert "friends-of-friends" in parts
    assert "ease" not in parts
    with pytest.raises(TunegraphError, match=r"no part 'nonsense'.*als"):
        app.train(settings={"drop": "nonsense"})


def test_tuning_mends_settings_that_are_left_open_and_keeps_those_given(app, caplog):
    load(app, artist_listeners())
    with caplog.at_level("INFO", "tunegraph"):
        trained = app.train("rp3", tune=True, budget=2, settings={"beta": 6})
    settings = json.loads(trained["settings"][0])
    assert settings["beta"] == 6
    assert "alpha" in settings
    assert "validation rows" in caplog.text


def test_on_the_published_split_the_blend_beats_every_part(app, real_data):
    app.load(real_data / "hetrec2011-lastfm-2k.zip")
    parts = ["als", "ease", "friends", "popular", "user-knn"]
    heldout = real_data / "sociallgn-heldout.tsv"
    table = app.evaluate("top-n", ["blend", *parts], heldout=heldout, settings={"folds": 1})
    ndcg = table.set_index("method")["ndcg"]
    assert ndcg["als"] >= 0.285
    assert ndcg["blend"] > ndcg[parts].max() + 0.01
