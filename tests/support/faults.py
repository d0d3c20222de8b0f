"""Loads in processes of their own, which can be killed at any statement."""

import multiprocessing
import os
import signal
import sys
from itertools import count
from types import SimpleNamespace

import neo4j

from support.graphs import load
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.writes import load as loading

REFUSED = 3

# Children are forked from a process that has done the imports, so each costs milliseconds.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["pandas", "neo4j", "tunegraph.graph.writes.load"])


def before_step(patch, chosen, fault):
    """Call `fault` before each statement or commit for which `chosen(number, text)` holds."""
    steps = count()

    def watch(method):
        original = getattr(neo4j.Transaction, method)

        def watched(transaction, *arguments):
            if chosen(next(steps), arguments[0] if arguments else "COMMIT"):
                fault()
            return original(transaction, *arguments)

        patch(neo4j.Transaction, method, watched)

    watch("run")
    watch("commit")


def start_load(app, dataset, *, die_at=None, large=False, together=None, **options):
    """The process gets SIGKILL at `die_at`: the number of a step, or words in its query."""
    arguments = (app.database.address, app.home, dataset, die_at, large, together, options)
    process = _processes.Process(target=_load, args=arguments)
    process.start()
    return process


def finish(process):
    process.join(600)
    return process.exitcode


def barrier(parties):
    return _processes.Barrier(parties)


def _load(address, home, dataset, die_at, large, together, options):
    if large:
        loading.TRANSACTION_LIMIT = 0
    before_step(
        setattr,
        lambda number, text: die_at in text if isinstance(die_at, str) else number == die_at,
        lambda: os.kill(os.getpid(), signal.SIGKILL),
    )
    if together:
        together.wait()
    try:
        load(SimpleNamespace(database=Database(address), home=home), dataset, **options)
    except TunegraphError:
        sys.exit(REFUSED)
