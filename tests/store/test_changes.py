"""Adding and removing one fact, and removing a user."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from support.graphs import by_ids, cypher, expected, load, random_dataset, snapshot
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.heldout import held_out
from tunegraph.graph.marker import read_marker
from tunegraph.graph.writes import transaction
from tunegraph.recommender import Tunegraph, TunegraphError


@pytest.fixture
def app(app):
    artists = {"kind": "artist", "id": ["1", "2"], "name": ["Slowdive", "Björk"]}
    pair = {"user": ["ann", "bo"], "kind": "artist", "item": "1"}
    link = {"kind": ["track"], "item": "t", "parent_kind": "artist", "parent": "1"}
    dataset = Dataset.from_ids(
        items=pd.DataFrame(artists),
        tags=pd.DataFrame({"id": ["2008"], "name": ["Dream Pop"]}),
        links=pd.DataFrame(link),
        listens=pd.DataFrame(pair | {"plays": [3, 5]}),
        taggings=pd.DataFrame(pair | {"tag": "2008"}),
    )
    load(app, dataset)
    return app


def edges(app, user, type_, value):
    given = f"MATCH (:User {{id: $user}})-[edge:{type_}]->(item) WHERE edge.derived IS NULL"
    query = f"{given} RETURN item.id, edge.{value}"
    return dict(cypher(app.database, query, user=user))


def test_plays_add_up_and_a_rating_is_replaced(app):
    app.add_listen("ann", "slowdive", plays=2)
    app.add_listen("ann", "bjork")
    app.add_rating("ann", "Björk", 80)
    app.add_rating("ann", 2, 0)
    assert edges(app, "ann", "LISTENED", "plays") == {"1": 5, "2": 1}
    assert edges(app, "ann", "RATED", "rating") == {"2": 0}


def test_removing_what_was_added_restores_the_graph(app):
    before = snapshot(app.database)
    app.add_listen("ann", "Björk")
    app.add_rating("ann", "Slowdive", 10)
    app.add_tag("ann", "Slowdive", "'}) DETACH DELETE n //")
    app.add_friendship("ann", "bo")
    app.add_friendship("bo", "ann")
    assert cypher(app.database, "MATCH ()-[f:FRIEND]->() RETURN count(f)") == [[1]]
    app.remove_listen("ann", "Björk")
    app.remove_rating("ann", "Slowdive")
    app.remove_tag("ann", "Slowdive", "'}) DETACH DELETE n //")
    app.remove_friendship("bo", "ann")
    assert snapshot(app.database) == before


def test_an_artists_plays_go_with_its_tracks_but_its_rating_goes_alone(app):
    app.add_listen("ann", "t")
    app.add_rating("ann", "t", 70)
    app.add_rating("ann", "Slowdive", 90)
    app.remove_rating("ann", "Slowdive")
    app.remove_listen("ann", "Slowdive")
    assert edges(app, "ann", "RATED", "rating") == {"t": 70}
    assert edges(app, "ann", "LISTENED", "plays") == {}
    assert edges(app, "ann", "TAGGED", "tags") == {"1": ["2008"]}


def test_tags_go_by_name_and_never_by_id(app):
    app.add_tag("ann", "Björk", "dream-pop")
    app.add_tag("ann", "Björk", "2008")
    names = "MATCH (:Artist {id: '2'})-[:HAS_TAG]->(tag) RETURN tag.name ORDER BY tag.name"
    assert cypher(app.database, names) == [["2008"], ["Dream Pop"]]


def test_a_new_user_is_created(app):
    app.add_listen("007", "Björk")
    assert edges(app, "007", "LISTENED", "plays") == {"2": 1}


def test_a_bad_change_says_why_and_changes_nothing(app):
    before = snapshot(app.database)
    for change, message in [
        (lambda: app.add_listen("new", "Slowdiv"), 'Did you mean "Slowdive"'),
        (lambda: app.add_listen("ann", "Björk", plays=0), "whole number"),
        (lambda: app.add_listen("ann", "Björk", plays=1.5), "whole number"),
        (lambda: app.add_listen("ann", "Björk", kind="genre"), "artist, album or track"),
        (lambda: app.add_listen("", "Björk"), "needs a name"),
        (lambda: app.add_listen("\udcff", "Björk"), "UTF-8"),
        (lambda: app.add_rating("ann", "Björk", 101), "0 to 100"),
        (lambda: app.add_rating("ann", "Björk", float("nan")), "0 to 100"),
        (lambda: app.add_rating("new", "Dream Pop", 50), "stands in for a genre"),
        (lambda: app.add_tag("ann", "Björk", "\x1b[2J"), "control"),
        (lambda: app.add_friendship("new", "new"), "two different"),
        (lambda: app.remove_listen("ann", "Björk"), "no plays"),
        (lambda: app.remove_listen("anne", "Björk"), 'Did you mean "ann"'),
        (lambda: app.remove_rating("ann", "Slowdive"), "derived"),
        (lambda: app.remove_tag("ann", "Björk", "Dream Pop"), "no tag"),
        (lambda: app.remove_friendship("ann", "bo"), "not friends"),
        (lambda: app.remove_user("nobody"), "no user"),
    ]:
        with pytest.raises(TunegraphError, match=message):
            change()
    assert snapshot(app.database) == before


def test_a_removed_user_leaves_the_graph_of_a_data_set_without_them(app):
    dataset = random_dataset(4, genres=False)
    load(app, dataset, replace=True)
    app.add_tag("u1", "artist:1", "a private remark")
    app.remove_user("u1")
    others = {name: table[~table.eq("u1").any(axis=1)] for name, table in by_ids(dataset).items()}
    assert snapshot(app.database) == expected(Dataset.from_ids(**others))


def test_a_removed_history_leaves_no_node_and_no_file(app, tmp_path):
    before = snapshot(app.database)
    (export := tmp_path / "me.csv").write_text(
        "Slowdive,Souvlaki,Alison,05 Apr 2010 11:59\nWet Leg,,Ur Mum,05 Apr 2022 11:59\n"
    )
    app.load(export, user="me")
    app.add_tag("me", "Wet Leg", "mine")
    with pytest.raises(TunegraphError, match="Only a personal history"):
        app.add_listen("ann", "Wet Leg")
    app.remove_user("me")
    assert snapshot(app.database) == before
    assert list(app.home.histories.iterdir()) == []


def test_writers_from_several_homes_lose_no_write(app, tmp_path):
    def listen(number):
        with Tunegraph(tmp_path / str(number), server=app.server) as client:
            for _ in range(5):
                client.add_listen("new", "Björk")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(listen, range(4)))
    assert edges(app, "new", "LISTENED", "plays") == {"2": 20}
    assert read_marker(app.database).revision == 1 + 20


def test_a_writer_waits_for_a_split_and_says_so(app, tmp_path, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0.3)
    pairs = pd.DataFrame({"user": ["ann"], "kind": "artist", "item": "1"})
    with Tunegraph(tmp_path / "other", server=app.server) as other, ThreadPoolExecutor() as pool:
        with held_out(app.database, app.home, pairs):
            monkeypatch.setattr(transaction.log, "warning", lambda *_: waiting.set())
            write = pool.submit(other.add_listen, "ann", "Slowdive")
            assert waiting.wait(60)
            assert not write.done()
        write.result()
    assert edges(app, "ann", "LISTENED", "plays") == {"1": 4}
