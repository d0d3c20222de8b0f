"""Items that nobody has played, placeholders, and items that come or go after training."""

import pandas as pd

from support.evaluation import load, track_listeners


def test_an_unplayed_track_reaches_the_fans_of_its_artist_after_retraining(app, caplog):
    load(app, track_listeners())
    for track in range(4):
        app.add_listen("fan", f"track:t{track}")
    app.train(settings={"folds": 1})
    plays = pd.DataFrame({"user": ["fan"], "track_id": ["t0"]})
    app.load(plays, catalog=pd.DataFrame({"track_id": ["fresh"], "artist_id": ["a0"]}), add=True)
    assert len(app.recommend("fan")) == 10
    assert "Run `tunegraph train`" in caplog.text

    app.train()
    listed = app.recommend("fan", n=50).set_index("id")
    assert listed.loc["fresh", "reasons"][0] == "you play 4 other tracks by a0"


def test_an_item_deleted_since_training_is_left_out_of_a_full_list(app):
    load(app, track_listeners())
    best = app.recommend("u0", method="ease")["id"][0]
    app.query("MATCH (t:Track {id: $id}) DETACH DELETE t", {"id": best}, write=True)
    listed = app.recommend("u0", method="ease")
    assert len(listed) == 10
    assert best not in set(listed["id"])


def test_placeholders_and_other_spellings_of_a_seed_are_never_recommended(app):
    artists = ["blink-182", "Blink 182", "[unknown]", "Various Artists", "Sum 41"]
    plays = [(user, artist) for user in "abc" for artist in artists]
    app.load(pd.DataFrame(plays, columns=["user", "artist"]))
    assert app.recommend(like="blink-182")["name"].tolist() == ["Sum 41"]
    assert app.similar("blink-182")["name"].tolist() == ["Sum 41"]


def test_a_listen_made_by_hand_is_not_recommended_back(app):
    load(app, track_listeners())
    best = app.recommend("u0", method="ease")["id"][0]
    listen = "MATCH (u:User {id: 'u0'}), (t:Track {id: $id}) CREATE (u)-[:LISTENED {plays: 1}]->(t)"
    app.query(listen, {"id": best}, write=True)
    assert best not in set(app.recommend("u0", method="ease")["id"])
    assert best not in set(app.recommend_all(method="ease").query("user == 'u0'")["id"])


def test_a_model_whose_last_user_left_lists_nothing_for_everyone(app):
    app.load(pd.DataFrame([("ann", "Low"), ("ann", "Can")], columns=["user", "artist"]))
    app.train()
    app.remove_user("ann")
    assert app.recommend_all().empty
    assert app.recommend(like="Low")["name"].tolist() == ["Can"]
