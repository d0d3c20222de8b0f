"""What Cypher derives equals what pandas works out, after every kind of write."""

import numpy as np
import pandas as pd
import pytest

from support.graphs import (
    PAIR,
    added,
    by_ids,
    cypher,
    expected,
    last_commit,
    load,
    random_dataset,
    snapshot,
    snapshot_by,
)
from tunegraph.graph.database import Transaction
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.heldout import held_out
from tunegraph.graph.lookup import NotFoundError, find_item
from tunegraph.graph.writes import derive

SHAPES = {
    "catalogue genres": {},
    "genres from tags, track ratings": {"genres": False, "rated_kinds": ["track"]},
}


@pytest.fixture(params=SHAPES)
def dataset(request, app):
    dataset = random_dataset(1, **SHAPES[request.param])
    load(app, dataset)
    return dataset


def test_a_worked_example(app):
    links = [("track", "t1", "album", "b"), ("album", "b", "artist", "a")]
    links += [("track", "t2", "artist", "a"), ("track", "t3", "artist", "z")]
    listens = [("me", "track", "t1", 2), ("me", "track", "t2", 2), ("me", "track", "t3", 9)]
    dataset = Dataset.from_ids(
        links=pd.DataFrame(links, columns=["kind", "item", "parent_kind", "parent"]),
        listens=pd.DataFrame(listens, columns=[*PAIR, "plays"]),
    )
    load(app, dataset)
    assert cypher(
        app.database,
        "MATCH (me)-[l:LISTENED]->(item)<-[r:RATED]-(me) "
        "RETURN item.id, l.plays, round(r.rating) ORDER BY item.id",
    ) == [["a", 4, 50], ["b", 2, 100], ["t1", 2, 67], ["t2", 2, 67], ["t3", 9, 100], ["z", 9, 100]]
    for _, kind, item, _ in listens:
        app.remove_listen("me", item, kind=kind)
    assert cypher(app.database, "MATCH (:User)-[edge]->() RETURN edge") == []


def test_a_load(app, dataset):
    assert snapshot(app.database) == expected(dataset)


def test_added_rows(app, dataset):
    """The second data set brings genres, which end the stand-ins, and moves tracks' artists."""
    more = random_dataset(2, users=3)
    load(app, more, add=True)
    assert snapshot(app.database) == expected(added(dataset, more), roll_up=dataset.ratings_roll_up)


def test_random_changes(app, dataset):
    rng = np.random.default_rng(0)
    for _ in range(12):
        for _ in range(5):
            _change_something(app, by_ids(extract(app.database)), rng)
        assert snapshot(app.database) == expected(extract(app.database, times=True))
    assert not extract(app.database, times=True).equals(dataset)


def _change_something(app, tables, rng):
    def draw(name):
        return tables[name].iloc[rng.integers(len(tables[name]))]

    user, item = draw("users")["id"], draw("listens")
    listen, rating, tagging = draw("listens"), draw("ratings"), draw("taggings")
    changes = [
        lambda: app.add_listen(user, item["item"], kind=item["kind"], plays=2),
        lambda: app.add_listen(user, "1", kind="artist"),
        lambda: app.add_rating(user, item["item"], 12.5, kind=item["kind"]),
        lambda: app.add_tag(
            user, tagging["item"], rng.choice(["new", "calm"]), kind=tagging["kind"]
        ),
        lambda: app.remove_listen(listen["user"], listen["item"], kind=listen["kind"]),
        lambda: app.remove_rating(rating["user"], rating["item"], kind=rating["kind"]),
        lambda: app.remove_tag(*tagging[["user", "item", "tag"]], kind=tagging["kind"]),
    ]
    changes[rng.integers(len(changes))]()


def test_a_held_out_split_is_the_graph_without_its_pairs(app, dataset):
    hidden = pd.concat([dataset.listens[::4], dataset.taggings[::6]])[["user", "item"]]
    users, items = hidden["user"].to_numpy(), hidden["item"].to_numpy()
    pairs = dataset.items.iloc[items].rename(columns={"id": "item"})
    pairs["user"] = dataset.users["id"].to_numpy()[users]
    commit = last_commit(app.database)

    with held_out(app.database, app.home, pairs) as view:
        assert [name for name in dir(view) if not name.startswith("_")] == ["read"]
        inside = snapshot_by(lambda text: view._transaction.run(text).values())
        assert inside == expected(dataset.without(users, items))
        assert inside != snapshot(app.database) == expected(dataset)
    assert last_commit(app.database) == commit


def test_a_split_is_rolled_back_after_an_error(app, dataset):
    with (
        pytest.raises(ZeroDivisionError),
        held_out(app.database, app.home, dataset.with_ids("listens")),
    ):
        raise ZeroDivisionError
    assert snapshot(app.database) == expected(dataset)


def test_refresh_writes_nothing_without_edits(app, dataset):
    commit = last_commit(app.database)
    derive.refresh(app.database, app.home)
    assert last_commit(app.database) == commit


@pytest.mark.parametrize(
    "edits",
    [
        [
            "MATCH (:User {id: 'u1'})-[edge]->() WHERE edge.derived IS NULL DELETE edge",
            "MATCH (:User {id: 'u2'})-[edge]->() WHERE edge.derived DELETE edge",
            "MATCH (:User {id: 'u3'})-[edge:LISTENED]->() SET edge.plays = 7",
            "MATCH (:Album {id: '1'})-[edge:BY]->() DELETE edge",
            "MATCH ()-[edge:HAS_TAG]->(tag {id: 'calm'}) SET edge.users = 99, tag.name = 'zen'",
        ],
        ["MATCH ()-[edge:LISTENED|TAGGED|BY|ON_ALBUM]->() WHERE edge.derived IS NULL DELETE edge"],
    ],
    ids=["some", "all inputs"],
)
def test_refresh_repairs_edits_made_by_hand(app, dataset, edits, monkeypatch):
    monkeypatch.setattr(derive, "BATCH_EDGES", 60)
    for edit in edits:
        cypher(app.database, edit)
    wanted = expected(given := extract(app.database, times=True))
    assert snapshot(app.database) != wanted
    derive.refresh(app.database, app.home, given)
    assert snapshot(app.database) == wanted


def test_refresh_spares_only_users_whose_ratings_are_all_given(app, monkeypatch):
    load(app, random_dataset(1))
    # u1 has only given ratings left, u2 has stale derived ones too, and u3 lacks its derived ones.
    cypher(app.database, "MATCH (u:User)-[e:LISTENED]->() WHERE u.id IN ['u1', 'u2'] DELETE e")
    cypher(
        app.database,
        "MATCH (u:User)-[e:RATED {derived: true}]->() WHERE u.id IN ['u1', 'u3'] DELETE e",
    )
    checked, write = set(), Transaction.write

    def watched(self, query, /, **parameters):
        if query == "derive/ratings":
            checked.update(parameters["users"])
        return write(self, query, **parameters)

    monkeypatch.setattr(Transaction, "write", watched)
    given = extract(app.database, times=True)
    derive.refresh(app.database, app.home, given)
    assert snapshot(app.database) == expected(given)
    assert set(given.users["id"]) - checked == {"u1"}


def test_refresh_restores_roll_ups_that_were_deleted(app):
    tables = by_ids(random_dataset(1, rated_kinds=["track"]))
    del tables["listens"]
    load(app, given := Dataset.from_ids(**tables))
    cypher(app.database, "MATCH ()-[edge:RATED {derived: true}]->() DELETE edge")
    assert snapshot(app.database) != expected(given)
    derive.refresh(app.database, app.home, given)
    assert snapshot(app.database) == expected(given)


def test_an_id_that_is_not_text_is_refused_with_its_cure(app, tmp_path):
    load(app, random_dataset(1))
    cypher(
        app.database,
        "MATCH (a:Artist {id: '1'}) CREATE (:User {id: 77})-[:LISTENED {plays: 3}]->(a)",
    )
    with pytest.raises(TunegraphError, match="User node with the id 77") as refusal:
        app.export(tmp_path / "out")
    app.query(str(refusal.value).split('"')[1], write=True)
    assert "77" in set(extract(app.database).with_ids("listens")["user"])


def test_an_id_that_is_there_as_text_and_as_a_number_is_named(app, tmp_path):
    load(app, random_dataset(1))
    cypher(app.database, "CREATE (:Artist {id: 1})")
    with pytest.raises(TunegraphError, match="Two Artist nodes have the id 1,"):
        app.export(tmp_path / "out")


def test_refresh_makes_a_node_created_by_hand_findable(app):
    load(app, random_dataset(1))
    cypher(app.database, "CREATE (:Artist {id: 'x', name: 'Sigur Rós'})")
    with pytest.raises(NotFoundError):
        find_item(app.database, "sigur ros")
    derive.refresh(app.database, app.home)
    assert find_item(app.database, "sigur ros").id == "x"
