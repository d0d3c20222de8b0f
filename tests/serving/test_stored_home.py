"""A home that the first release saved, in format 1. Never remake it: migrate it instead.

It holds `track_listeners()`, a history of `me`, and a model of each method that the data supports.
`stored-home.json` has what that release counted and listed.
"""

import json
from pathlib import Path

import pytest

from tunegraph.recommender import Tunegraph

HERE = Path(__file__).parent


def test_a_home_of_format_1_opens_whole_and_serves_the_same_lists(managed_home, caplog):
    expected = json.loads((HERE / "stored-home.json").read_text())
    with Tunegraph(managed_home.path) as app:
        app.restore(HERE / "stored-home.zip")
        assert dict(app.stats()[["kind", "count"]].to_numpy()) == expected["counts"]
        for method, scores in expected["scores"].items():
            listed = app.recommend("me", method=method, n=3)
            assert listed["score"].tolist() == pytest.approx(scores, rel=1e-3, abs=1e-4), method
        assert "no trained" not in caplog.text

        app.load("sample", replace=True)
        assert "Portishead" not in set(app.recommend("me", method="popular", n=200)["name"])
