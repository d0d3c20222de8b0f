"""What a load does to a home that is empty, or that has data."""

import logging
from dataclasses import replace

import pandas as pd
import pytest

from support.graphs import added, cypher, expected, last_commit, load, random_dataset, snapshot
from tunegraph.graph.extract import extract
from tunegraph.graph.marker import require_data
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.writes import facts
from tunegraph.graph.writes.combining import combined
from tunegraph.graph.writes.load import load_dataset
from tunegraph.recommender import HomeHasData, TunegraphError

PLAYS = pd.DataFrame({"user": ["a", "a", "b"], "artist": ["X", "Y", "X"], "plays": [3, 1, 5]})


def counts(table, column="count"):
    return dict(zip(table["kind"], table[column], strict=True))


def plays(app):
    return cypher(
        app.database, "MATCH (u)-[l:LISTENED]->(a) RETURN u.id, a.id, l.plays ORDER BY u.id, a.id"
    )


def load_as_sample(app):
    load_dataset(app.database, app.home, Reading(random_dataset(1), "a sample", is_sample=True))


def test_the_sample_has_every_kind_and_says_that_its_listeners_are_made_up(app, caplog):
    loaded = app.load("sample")
    assert (loaded["count"] > 0).all()
    caplog.clear()
    assert app.stats().equals(loaded)
    assert "made-up" in caplog.text
    app.load(PLAYS)
    assert counts(app.stats())["User"] == 2


def test_stats_counts_derived_ratings_that_outlive_their_listens(app):
    load(app, random_dataset(1))
    before = app.stats().set_index("kind").loc["RATED"]
    cypher(app.database, "MATCH ()-[edge:LISTENED]->() DELETE edge")
    assert before["derived"] > 0
    assert app.stats().set_index("kind").loc["RATED"].equals(before)


def test_stats_counts_given_and_derived_apart(app):
    dataset = random_dataset(1, genres=False)
    load(app, dataset)
    lines = pd.Series(expected(dataset))
    kinds = lines.str.split().str[0]
    stats = app.stats().set_index("kind")
    assert stats["count"].to_dict() == kinds.value_counts().to_dict()
    assert (
        stats["derived"].to_dict() == lines.str.contains("derived").groupby(kinds).sum().to_dict()
    )
    assert (stats["given"] + stats["derived"] == stats["count"]).all()


def test_stats_of_an_empty_home_says_what_to_load(app):
    with pytest.raises(TunegraphError, match="tunegraph load"):
        app.stats()


def test_a_dry_run_counts_and_writes_nothing(app, caplog):
    caplog.set_level(logging.INFO, "tunegraph")
    commit = last_commit(app.database)
    dry = app.load(PLAYS, dry_run=True)
    assert last_commit(app.database) == commit
    assert "'plays'" in caplog.text
    assert counts(dry, "given") == counts(app.load(PLAYS), "given")


def test_the_same_rows_again_change_nothing(app):
    app.load(PLAYS)
    commit = last_commit(app.database)
    app.load(PLAYS[::-1])
    app.load(PLAYS, add=True)
    assert last_commit(app.database) == commit
    app.load(PLAYS.assign(plays=9), add=True)
    assert last_commit(app.database) != commit


def test_other_data_needs_a_flag(app):
    app.load(PLAYS)
    before = snapshot(app.database)
    with pytest.raises(HomeHasData, match=r"--replace.*--add"):
        app.load(PLAYS[:2])
    with pytest.raises(TunegraphError, match="not both"):
        app.load(PLAYS[:2], replace=True, add=True)
    assert snapshot(app.database) == before


def test_a_bad_file_is_refused_before_anything_is_written(app, tmp_path):
    app.load(PLAYS)
    commit = last_commit(app.database)
    (bad := tmp_path / "bad.csv").write_bytes(b"user,artist,plays\na,\xff\xfe,1\n")
    with pytest.raises(TunegraphError):
        app.load(bad, replace=True)
    assert last_commit(app.database) == commit


def test_replace_leaves_nothing_of_the_old_data_set(app, monkeypatch):
    monkeypatch.setattr(facts, "BATCH_ROWS", 25)
    load(app, random_dataset(1))
    old = require_data(app.database)
    app.home.evaluation.write_text("[]")
    app.load(PLAYS, replace=True)
    assert snapshot(app.database) == expected(extract(app.database))
    assert plays(app) == PLAYS.values.tolist()
    assert require_data(app.database).dataset != old.dataset
    assert not app.home.evaluation.exists()


def test_add_replaces_earlier_counts_and_keeps_the_data_set(app):
    app.load(PLAYS)
    old = require_data(app.database)
    app.home.evaluation.write_text("[]")
    app.load(pd.DataFrame({"user": ["a", "c"], "artist": ["X", "Z"], "plays": [2, 7]}), add=True)
    assert plays(app) == [["a", "X", 2], ["a", "Y", 1], ["b", "X", 5], ["c", "Z", 7]]
    new = require_data(app.database)
    assert (new.dataset, new.revision) == (old.dataset, old.revision + 1)
    assert app.home.evaluation.exists()


@pytest.mark.parametrize("had_ratings", [False, True])
def test_added_track_ratings_roll_up_if_they_are_the_first(app, had_ratings):
    old, new = random_dataset(1), random_dataset(2, rated_kinds=["track"])
    old = old if had_ratings else replace(old, ratings=old.ratings[:0])
    load(app, old)
    load(app, new, add=True)
    assert snapshot(app.database) == expected(added(old, new), roll_up=not had_ratings)
    assert require_data(app.database).ratings_roll_up is not had_ratings
    assert combined(old, new).ratings_roll_up is not had_ratings


def test_the_track_ratings_of_a_history_roll_up_with_the_first_added_ones(app, tmp_path):
    app.load(PLAYS)
    (export := tmp_path / "me.csv").write_text("X,First,One,05 Apr 2010 11:59\n")
    app.load(export, user="me")
    app.add_rating("me", "One", 30, kind="track")
    app.load(pd.DataFrame({"user": ["a"], "track": ["T"], "rating": [80]}), add=True)
    rated = "MATCH (:User {id: 'me'})-[rated:RATED]->(:Artist) RETURN rated.rating"
    assert cypher(app.database, rated) == [[30]]


def test_added_rows_without_times_leave_the_stored_times(app, monkeypatch):
    monkeypatch.setattr("tunegraph.graph.writes.combining._NODES_A_PART", 3)
    old = random_dataset(1)
    old = replace(old, ratings=old.ratings.assign(time=1e9))
    new = replace(
        old,
        listens=old.listens.drop(columns="time").assign(plays=77),
        ratings=old.ratings.drop(columns="time"),
    )
    wanted = expected(replace(old, listens=old.listens.assign(plays=77)))
    load(app, old)
    load(app, new, add=True)
    assert snapshot(app.database) == wanted
    assert expected(combined(old, new)) == wanted


def test_added_ratings_keep_the_data_sets_scale(app):
    app.load(pd.DataFrame({"user": ["a", "a"], "artist": ["X", "Y"], "rating": [10, 7]}))
    app.load(pd.DataFrame({"user": ["b"], "artist": ["X"], "rating": [4]}), add=True)
    assert cypher(app.database, "MATCH ({id: 'b'})-[r:RATED]->() RETURN r.rating") == [[40]]


@pytest.mark.parametrize(
    "edit",
    [
        lambda app: app.add_listen("u1", "artist:1"),
        lambda app: cypher(
            app.database, "MATCH (artist:Artist {id: '1'}) SET artist.name = 'Mine'"
        ),
        lambda app: cypher(app.database, "MATCH (a:Artist {id: '1'}) SET a.note = 'mine'"),
        lambda app: cypher(app.database, "MATCH (a:Artist {id: '1'}) SET a:Favourite"),
        lambda app: cypher(app.database, "MATCH (a:Artist {id: '1'}) CREATE (a)-[:IN]->(:Town)"),
        lambda app: cypher(app.database, "CREATE (:User {id: 7})"),
    ],
    ids=["by a command", "by hand", "a property", "a label", "a relationship", "a numeric id"],
)
def test_an_edited_sample_is_not_replaced_without_a_flag(app, edit):
    load_as_sample(app)
    edit(app)
    with pytest.raises(HomeHasData, match="changes of yours"):
        app.load(PLAYS)


def test_a_history_outlives_the_sample_unless_its_owner_edited_it(app, tmp_path):
    (export := tmp_path / "me.csv").write_text("X,First,One,05 Apr 2010 11:59\n")
    load_as_sample(app)
    app.load(export, user="me")
    app.add_rating("me", "artist:1", 90)
    with pytest.raises(HomeHasData):
        app.load(PLAYS)
    app.remove_rating("me", "artist:1")
    app.load(PLAYS)
    assert ["me", "X", 1] in plays(app)
    with pytest.raises(TunegraphError, match="personal history"):
        app.load(PLAYS.assign(user="me"), add=True)


@pytest.mark.parametrize(
    "edit",
    [
        lambda app: app.add_rating("me", "X", 90, kind="artist"),
        lambda app: app.add_tag("me", "X", "calm", kind="artist"),
        lambda app: app.add_listen("me", "X", kind="artist"),
        lambda app: app.add_friendship("me", "you"),
    ],
    ids=["rating", "tag", "listen", "friendship"],
)
def test_a_first_load_needs_a_flag_to_delete_the_edits_of_a_history(app, tmp_path, edit):
    (export := tmp_path / "me.csv").write_text("X,First,One,05 Apr 2010 11:59\n")
    app.load(export, user="me")
    edit(app)
    before = snapshot(app.database)
    for options in ({}, {"add": True}):
        with pytest.raises(HomeHasData, match=r"changes of yours.*--replace"):
            app.load(PLAYS, **options)
    assert snapshot(app.database) == before
    app.load(PLAYS, replace=True)
    assert ["me", "X", 1] in plays(app)


@pytest.mark.parametrize("shape", [{}, {"genres": False, "rated_kinds": ["track"]}])
def test_an_export_loads_back_to_an_equal_graph(app, tmp_path, shape):
    load(app, random_dataset(3, **shape))
    app.add_listen("new", "track:1")
    app.add_rating("new", "artist:0", 71.23456)
    app.add_tag("new", "artist:0", "=1+1")
    before = snapshot(app.database)
    app.export(tmp_path / "tables")
    app.load(tmp_path / "tables", replace=True)
    assert snapshot(app.database) == before
