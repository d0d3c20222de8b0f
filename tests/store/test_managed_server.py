"""Faults and large loads on a home's own server. Starts are slow, so each test does much."""

import os
import signal
import subprocess

import pandas as pd
import psutil
import pytest

from support.faults import before_step, finish, start_load
from support.graphs import added, cypher, expected, load, random_dataset, snapshot
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.extract import extract
from tunegraph.graph.home import Home
from tunegraph.graph.marker import read_marker
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.server.managed import ManagedServer
from tunegraph.graph.writes import load as loading
from tunegraph.recommender import Tunegraph, TunegraphError

OLD, NEW = random_dataset(1), random_dataset(2)


@pytest.fixture
def app(managed_home):
    with Tunegraph(managed_home.path) as app:
        yield app


def kill_server(home):
    server = psutil.Process(ManagedServer(home).status().pid)
    server.kill()
    server.wait(60)


def test_a_killed_server_keeps_what_it_acknowledged_and_nothing_else(app):
    def load_until_killed(query, dataset, **options):
        with pytest.MonkeyPatch.context() as patch:
            before_step(patch.setattr, lambda _, text: query in text, lambda: kill_server(app.home))
            with pytest.raises(TunegraphError, match="the home's database"):
                load(app, dataset, **options)

    load_until_killed("Give a rating", OLD)
    assert read_marker(app.database) is None  # Which also restarts the server.
    assert snapshot(app.database) == []

    load(app, OLD)
    app.add_listen("new", "artist:1", plays=7)
    acknowledged = snapshot(app.database)
    for query, way in (("Create relationships", "replace"), ("COMMIT", "add")):
        load_until_killed(query, NEW, **{way: True})
        assert read_marker(app.database)
        assert snapshot(app.database) == acknowledged


def test_middling_data_takes_the_samples_place_without_a_restart(app, monkeypatch):
    loading.load_dataset(app.database, app.home, Reading(OLD, "a sample", is_sample=True))
    process = ManagedServer(app.home).status().pid
    monkeypatch.setattr(loading, "TRANSACTION_LIMIT", 0)
    assert load(app, NEW)
    assert ManagedServer(app.home).status().pid == process
    assert snapshot(app.database) == expected(NEW)
    marker = read_marker(app.database)
    assert not marker.is_sample
    assert not marker.unfinished


def test_data_that_breaks_a_constraint_of_ones_own_changes_nothing(app, monkeypatch):
    def named(*names):
        items = pd.DataFrame({"kind": "artist", "id": ["1", "2"], "name": names})
        return Dataset.from_ids(items=items, listens=listens)

    listens = pd.DataFrame({"user": "u", "kind": "artist", "item": ["1", "2"], "plays": 1})
    sample = Reading(named("Air", "Low"), "a sample", is_sample=True)
    loading.load_dataset(app.database, app.home, sample)
    cypher(app.database, "CREATE CONSTRAINT one_name FOR (a:Artist) REQUIRE a.name IS UNIQUE")
    monkeypatch.setattr(loading, "TRANSACTION_LIMIT", 0)
    with pytest.raises(TunegraphError, match="breaks your constraint one_name"):
        load(app, named("Air", "Air"))
    assert snapshot(app.database) == expected(sample.dataset)


def test_large_loads_are_imported_and_swapped_in_whole(app, tmp_path, monkeypatch):
    load(app, NEW)
    killed = start_load(app, OLD, die_at="Give a rating", large=True, replace=True)
    assert finish(killed) == -signal.SIGKILL
    assert snapshot(app.database) == expected(NEW)

    for statement in (
        "CREATE INDEX `by ``plays``` FOR ()-[l:LISTENED]-() ON (l.plays)",
        "CREATE FULLTEXT INDEX names FOR (a:Artist|Album) ON EACH [a.name]",
        "CREATE CONSTRAINT emails FOR (u:User) REQUIRE u.email IS UNIQUE",
        "DROP INDEX tunegraph_index_tag_key",
        "CREATE INDEX in_place_of_theirs FOR (t:Tag) ON (t.key)",
    ):
        cypher(app.database, statement)
    schema = "SHOW INDEXES YIELD type, createStatement WHERE type <> 'LOOKUP'"
    indexes = sorted(cypher(app.database, schema))

    monkeypatch.setattr(loading, "TRANSACTION_LIMIT", 0)
    server = ManagedServer(app.home)
    first_process = server.status().pid
    with Tunegraph(app.home.path) as bystander:
        replaced = read_marker(bystander.database)
        assert load(app, OLD, replace=True)
        assert server.status().pid != first_process
        assert snapshot(app.database) == expected(OLD)
        marker = read_marker(bystander.database)
    assert marker.dataset != replaced.dataset
    assert ["tunegraph_unique_user"] in cypher(app.database, "SHOW CONSTRAINTS YIELD name")
    assert sorted(cypher(app.database, schema)) == indexes

    (export := tmp_path / "me.csv").write_text("Wet Leg,,Ur Mum,05 Apr 2022 11:59\n")
    app.load(export, user="me")
    app.add_listen("me", "Ur Mum", plays=2)
    app.add_friendship("me", "u1")
    mine = "MATCH ({id: 'me'})-[r]-(n) RETURN type(r), n.id, properties(r) ORDER BY type(r), n.id"
    history = cypher(app.database, mine)

    second_process = server.status().pid
    assert not load(app, NEW, add=True)
    assert server.status().pid != second_process
    assert read_marker(app.database).dataset == marker.dataset
    assert cypher(app.database, mine) == history
    app.remove_user("me")
    assert extract(app.database, times=True).equals(added(OLD, NEW))
    assert snapshot(app.database) == expected(added(OLD, NEW))
    assert not server.scratch.exists()

    cypher(app.database, "MATCH (a:Artist {id: '1'}) SET a.country = 'IS'")
    load(app, third := random_dataset(3), add=True)
    assert cypher(app.database, "MATCH (a:Artist {id: '1'}) RETURN a.country") == [["IS"]]
    assert snapshot(app.database) == expected(added(added(OLD, NEW), third))


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        pytest.skip("mounting a small tmpfs needs root")
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk]
    if (mounted := subprocess.run(mount, capture_output=True, text=True)).returncode:
        pytest.skip(f"cannot mount a small tmpfs: {mounted.stderr.strip()}")
    try:
        yield disk
    finally:
        ManagedServer(Home(disk / "home")).stop()
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_loses_nothing(small_disk):
    with Tunegraph(small_disk / "home") as app:
        load(app, OLD)
        filler = small_disk / "filler"
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(64 * 2**20))

        with pytest.raises(TunegraphError, match=r"disk.* is full"):
            load(app, NEW, replace=True)
        with pytest.raises(TunegraphError, match=r"full disk.*db stop"):
            app.stats()
        filler.unlink()
        app.stop_database()
        assert snapshot(app.database) == expected(OLD)
        load(app, NEW, replace=True)
        assert snapshot(app.database) == expected(NEW)
