"""Ways to look at, use and break a home's own server."""

import subprocess
import sys
import time
from contextlib import closing

import psutil

from tunegraph.graph.database import Database
from tunegraph.graph.server.instance import is_alive

PREAMBLE = """
import os, signal, sys
from tunegraph.recommender import Tunegraph
app = Tunegraph(sys.argv[1])

def die_before(event, text):
    '''Be killed just before an audited operation, such as a rename, that mentions the text.'''
    def hook(name, arguments):
        if name == event and text in repr(arguments):
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)
"""


def spawn(home, code, **options):
    """Run code in a process of its own, where `app` is the API on this home."""
    return subprocess.Popen(
        [sys.executable, "-c", PREAMBLE + code, home.path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def run_cypher(home, query):
    """The first column of a query's result, from the home's own server."""
    with closing(Database.open(home)) as database, database.session(write=True) as session:
        return session.run(query).value()


def java_processes(home):
    """Every server and importer that runs in this home."""
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if any(f"tunegraph.folder={home.path}" in part for part in process.info["cmdline"] or [])
    ]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def kill(process):
    process.kill()
    wait_until(lambda: not is_alive(process))


def server_environment(address):
    """The variables that lead tunegraph to this server, as to one of the user's own."""
    return {
        "NEO4J_URI": address.uri,
        "NEO4J_USERNAME": address.username,
        "NEO4J_PASSWORD": address.password,
    }
