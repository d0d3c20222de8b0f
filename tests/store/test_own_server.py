"""A server of the user's: it may be unreachable, or hold data that is not tunegraph's."""

import signal
import socket
import subprocess
import sys
import time
import traceback
from dataclasses import replace

import pytest

from support.graphs import cypher, expected, last_commit, load, random_dataset, snapshot
from tunegraph.graph import database as runner
from tunegraph.graph.address import Address
from tunegraph.graph.writes import derive
from tunegraph.graph.writes import load as loading
from tunegraph.recommender import Tunegraph, TunegraphError

SECRET = "not-the-password"


def failure(home, address):
    with pytest.raises(TunegraphError) as raised, Tunegraph(home, server=address) as app:
        app.stats()
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


def test_a_wrong_password(neo4j, tmp_path):
    assert "NEO4J_PASSWORD" in failure(tmp_path, replace(neo4j, password=SECRET))


def test_a_password_in_the_uri(neo4j, tmp_path):
    uri = neo4j.uri.replace("://", f"://neo4j:{SECRET}@")
    assert "NEO4J_PASSWORD" in failure(tmp_path, replace(neo4j, uri=uri))


def test_a_wrong_database(neo4j, tmp_path):
    assert "NEO4J_DATABASE" in failure(tmp_path, replace(neo4j, database="absent"))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize("silent", [False, True], ids=["closed", "silent"])
def test_an_unreachable_server(tmp_path, monkeypatch, scheme, silent):
    monkeypatch.setattr(runner, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if silent:
            port.listen()
        uri = f"{scheme}://127.0.0.1:{port.getsockname()[1]}"
        message = failure(tmp_path, Address(uri, password=SECRET))
    assert f"Cannot reach the Neo4j server at {uri}" in message
    assert ("timed out" if silent else "refused") in message


def test_ctrl_c_ends_a_query_that_would_never_finish(database, cli_environment):
    script = """
from tunegraph.graph.address import Address
from tunegraph.graph.database import Database
with Database(Address.from_environment()).transaction(commit=True) as transaction:
    transaction.run("CREATE (:Interrupted)")
    transaction.run("UNWIND range(1, 10000000000000) AS endless RETURN sum(endless)").single()
"""
    running = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH 'UNWIND range'"
    with subprocess.Popen([sys.executable, "-c", script], env=cli_environment) as process:
        try:
            while not cypher(database, running):
                assert process.poll() is None
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()
    assert cypher(database, "MATCH (node) RETURN node") == []


def test_our_labels_without_the_marker_are_never_written_to(app, tmp_path):
    cypher(app.database, "DROP CONSTRAINT tunegraph_unique_user IF EXISTS")
    cypher(app.database, "CREATE (:User {id: 'u1', email: 'someone@example.org'})")
    (export := tmp_path / "me.csv").write_text("X,First,One,05 Apr 2010 11:59\n")
    commit = last_commit(app.database)
    for attempt in (
        lambda: load(app, random_dataset(1), replace=True),
        lambda: load(app, random_dataset(1), add=True),
        lambda: app.load(export, user="me"),
    ):
        with pytest.raises(TunegraphError, match="User nodes that tunegraph did not write"):
            attempt()
    for attempt in (lambda: app.add_friendship("u1", "u2"), lambda: app.remove_user("u1")):
        with pytest.raises(TunegraphError, match="No data set"):
            attempt()
    assert last_commit(app.database) == commit


@pytest.mark.parametrize("limit", [10**6, 0], ids=["one transaction", "batches"])
def test_foreign_data_survives_beside_ours_and_attached_to_it(app, monkeypatch, limit):
    monkeypatch.setattr(loading, "TRANSACTION_LIMIT", limit)
    cypher(app.database, "CREATE (:Customer {id: 'c'})-[:FRIEND]->(:Customer {id: 'd'})")
    load(app, random_dataset(1))
    cypher(
        app.database,
        "MATCH (c:Customer {id: 'c'}), (u:User {id: 'u1'}), (a:Artist {id: '1'}) "
        "CREATE (c)-[:LISTENED {plays: 9}]->(a), (u)-[:IS]->(c)",
    )
    foreign = "MATCH (c:Customer)-[r]-(n) RETURN c.id, type(r), r.plays, n.id ORDER BY c.id, n.id"
    before = cypher(app.database, foreign)

    derive.refresh(app.database, app.home)
    new = random_dataset(2)
    load(app, new, replace=True)
    assert cypher(app.database, foreign) == before
    assert app.stats().set_index("kind")["count"]["FRIEND"] == len(new.friendships)
    ours = [line for line in snapshot(app.database) if "Customer" not in line]
    assert [
        line for line in ours if "Replaced" not in line and "FRIEND c d" not in line
    ] == expected(new)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("SET marker.format = 2", "format 2.*Upgrade"),
        ("SET marker.format = 'one'", "corrupt"),
        ("REMOVE marker.format", "corrupt"),
        ("SET marker.revision = 'many'", "corrupt"),
        ("SET marker.revision = true", "corrupt"),
        ("CREATE (:Tunegraph {format: 1, revision: 1})", "corrupt"),
    ],
)
def test_a_newer_or_corrupt_format_is_refused_and_left_untouched(app, tmp_path, edit, message):
    load(app, random_dataset(1))
    cypher(app.database, f"MATCH (marker:Tunegraph) {edit}")
    commit = last_commit(app.database)
    for attempt in (
        app.stats,
        lambda: load(app, random_dataset(2), replace=True),
        lambda: app.add_listen("u1", "artist:1"),
        lambda: app.remove_user("u1"),
        lambda: app.export(tmp_path / "tables"),
    ):
        with pytest.raises(TunegraphError, match=message):
            attempt()
    assert last_commit(app.database) == commit
