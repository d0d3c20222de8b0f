"""Loads that get SIGKILL, or that meet another load, on a server of the user's."""

import signal
from itertools import count

import pytest

from support.faults import REFUSED, barrier, finish, start_load
from support.graphs import added, cypher, expected, load, random_dataset, snapshot
from tunegraph.graph.extract import extract
from tunegraph.graph.marker import read_marker
from tunegraph.graph.writes import derive
from tunegraph.graph.writes import load as loading
from tunegraph.recommender import HomeHasData, Tunegraph, TunegraphError

OLD, NEW = random_dataset(1), random_dataset(2)
WAYS = {"first": {}, "replace": {"replace": True}, "add": {"add": True}}


def reset(app, way):
    """Put the database as it is before the load, and return the graph that the load should give."""
    if way == "first":
        cypher(app.database, "MATCH (node) DETACH DELETE node")
    else:
        load(app, OLD, replace=True)
    return expected(added(OLD, NEW) if way == "add" else NEW)


@pytest.mark.parametrize("way", WAYS)
def test_one_transaction_leaves_the_old_data_wherever_it_is_killed(app, way):
    wanted = reset(app, way)
    before = snapshot(app.database)
    for step in count(0, 5):
        if (status := finish(start_load(app, NEW, die_at=step, **WAYS[way]))) == 0:
            break
        assert status == -signal.SIGKILL
        assert snapshot(app.database) == before
    assert step >= 15
    assert snapshot(app.database) == wanted


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("query", ["$start", "Give a rating"], ids=["writing", "deriving"])
def test_batches_are_marked_until_a_rerun_completes_them(app, monkeypatch, way, query):
    wanted = reset(app, way)
    killed = start_load(app, NEW, die_at=query, large=True, **WAYS[way])
    assert finish(killed) == -signal.SIGKILL

    for use in (
        app.stats,
        lambda: extract(app.database),
        lambda: derive.refresh(app.database, app.home),
        lambda: app.add_listen("u1", "artist:1"),
    ):
        with pytest.raises(TunegraphError, match="cut short"):
            use()
    with pytest.raises(HomeHasData, match="cut short"):
        load(app, random_dataset(3), add=True)

    monkeypatch.setattr(loading, "TRANSACTION_LIMIT", 0)
    load(app, NEW, **WAYS[way])
    assert snapshot(app.database) == wanted
    assert not read_marker(app.database).unfinished


@pytest.mark.parametrize("large", [False, True], ids=["one transaction", "batches"])
@pytest.mark.parametrize("same_home", [True, False], ids=["one home", "two homes"])
def test_of_two_first_loads_at_once_exactly_one_is_loaded(app, tmp_path, large, same_home):
    together = barrier(2)
    with Tunegraph(app.home.path if same_home else tmp_path / "other", server=app.server) as other:
        loads = [
            start_load(client, dataset, large=large, together=together)
            for client, dataset in ((app, OLD), (other, NEW))
        ]
    statuses = [finish(process) for process in loads]
    assert sorted(statuses) == [0, REFUSED]
    assert snapshot(app.database) == expected((OLD, NEW)[statuses.index(0)])


def test_batches_stop_when_a_load_from_another_home_takes_over(app, tmp_path, monkeypatch):
    batch, batches = loading._batch, count()

    def overtaken(*arguments):
        if next(batches) == 8:
            with Tunegraph(tmp_path / "other", server=app.server) as other:
                assert finish(start_load(other, NEW, replace=True)) == 0
        return batch(*arguments)

    monkeypatch.setattr(loading, "TRANSACTION_LIMIT", 0)
    monkeypatch.setattr(loading, "_batch", overtaken)
    with pytest.raises(TunegraphError, match="taken over"):
        load(app, OLD)
    assert snapshot(app.database) == expected(NEW)
