"""A swap that is killed before each of its file operations in turn."""

import signal
import subprocess
import sys
from itertools import count

from tunegraph.graph.home import Home
from tunegraph.graph.server import swap
from tunegraph.graph.server.files import files_in
from tunegraph.graph.server.managed import ManagedServer

OLD = {
    "neo4j/data/databases/neo4j/nodes": "old",
    "neo4j/data/databases/neo4j/index": "old",
    "models/blend": "old",
    "histories/me": "old",
    "evaluation.json": "old",
}
NEW = {"neo4j/data/databases/neo4j/nodes": "new", "models/als": "new"}

KILLED_SWAP = """
import itertools, os, signal, sys
from tunegraph.graph.home import Home
from tunegraph.graph.server import swap

home, staged = map(Home.locate, sys.argv[1:3])
operations = itertools.count()

def die_in_turn(event, _):
    if event in ("os.rename", "os.remove", "os.rmdir") and next(operations) == int(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)

swap.prepare(staged, swap.everything)
sys.addaudithook(die_in_turn)
swap.commit(staged, home)
swap.complete(home)
"""


def home_with(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return Home(folder)


def contents(home):
    paths = [path for part in swap.everything(home) for path in files_in(part)]
    return {path.relative_to(home.path).as_posix(): path.read_text() for path in paths}


def test_a_killed_swap_leaves_all_the_old_or_all_the_new(tmp_path):
    outcomes = []
    for turn in count():
        home = home_with(tmp_path / f"home-{turn}", OLD)
        staged = home_with(tmp_path / f"staged-{turn}", NEW)
        arguments = [sys.executable, "-c", KILLED_SWAP, home.path, staged.path, str(turn)]
        status = subprocess.run(arguments).returncode
        ManagedServer(home).settle()
        outcomes.append(contents(home))
        if status != -signal.SIGKILL:
            break
    assert status == 0
    assert len(outcomes) > 10
    assert outcomes == [OLD] + [NEW] * (len(outcomes) - 1)


def test_swapping_the_store_alone_keeps_the_rest(tmp_path):
    home = home_with(tmp_path / "home", OLD)
    store = {"neo4j/data/databases/neo4j/nodes": "new"}
    staged = home_with(tmp_path / "staged", store)
    swap.prepare(staged, swap.store_only)
    swap.commit(staged, home)
    swap.complete(home)
    assert contents(home) == store | {k: v for k, v in OLD.items() if not k.startswith("neo4j")}
