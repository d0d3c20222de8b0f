"""The demo never takes the place of anything that is a person's own."""

import pandas as pd
import pytest

from support.graphs import last_commit, snapshot
from tunegraph.graph.home import Home
from tunegraph.graph.server.managed import ManagedServer
from tunegraph.recommender.api.demo import Demo
from tunegraph.recommender.scorers.registry import find_method

PLAYS = pd.DataFrame({"user": ["a", "a", "b"], "artist": ["X", "Y", "X"], "plays": [3, 1, 5]})


def test_the_demo_leaves_real_data_and_a_server_of_the_users_alone(app, monkeypatch):
    monkeypatch.setattr(find_method("blend").scorer, "folds", 1)
    app.load(PLAYS)
    before = snapshot(app.database), last_commit(app.database)
    assert len(app.demo()) == 10
    assert (snapshot(app.database), last_commit(app.database)) == before
    assert not app.home.server.exists()
    assert not ManagedServer(Home.locate(app.home.path / "demo")).stop()


@pytest.mark.parametrize("content", ["a history", "an edited history", "friends", "a data set"])
def test_the_demo_moves_out_of_a_home_with_something_to_lose(app, tmp_path, monkeypatch, content):
    (export := tmp_path / "me.csv").write_text("X,First,One,05 Apr 2010 11:59\n")
    app.load(export, user="me")
    if content == "an edited history":
        app.add_rating("me", "X", 90, kind="artist")
    elif content == "friends":
        app.add_friendship("ann", "bo")
    elif content == "a data set":
        app.load(PLAYS)
    # The open connection now passes for the home's own, and the demo only says where it would run.
    app.server = None
    monkeypatch.setattr(Demo, "_show_sample", lambda demo, *_: demo.home.path)
    assert app.demo() == (app.home.path if content == "a history" else app.home.path / "demo")
