"""Restoring and importing on real servers, with the command or the server killed on the way."""

import signal
import zipfile

import psutil
import pytest

from support.servers import java_processes, kill, run_cypher, spawn, wait_until
from tunegraph.graph.home import Home
from tunegraph.graph.marker import FORMAT
from tunegraph.graph.server.instance import Instance
from tunegraph.graph.server.managed import ManagedServer
from tunegraph.recommender import Tunegraph, TunegraphError

FILES = ["models/blend/trees", "histories/me", "evaluation.json"]
BACKED_UP = dict.fromkeys([*FILES, "graph"], "backed up")
LATER = dict.fromkeys([*FILES, "graph"], "later")


def write(home, text):
    run_cypher(home, f"MERGE (note:Note) SET note.text = '{text}'")
    for name in FILES:
        (home.path / name).parent.mkdir(parents=True, exist_ok=True)
        (home.path / name).write_text(text)


def read(home):
    (graph,) = run_cypher(home, "MATCH (note:Note) RETURN note.text")
    return {"graph": graph} | {name: (home.path / name).read_text() for name in FILES}


def assert_no_leftovers(home):
    assert [p.pid for p in java_processes(home)] == [ManagedServer(home).status().pid]
    assert not {"work", "incoming"} & {path.name for path in home.server.iterdir()}


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replacing")
    home = Home.locate(folder / "a home")
    try:
        write(home, "backed up")
        Tunegraph(home.path).backup(folder / "backup.zip")
        assert ManagedServer(home).status().running
        yield home, folder / "backup.zip"
    finally:
        ManagedServer(home).stop()


@pytest.fixture
def home(backed_up):
    write(backed_up[0], "later")
    return backed_up[0]


@pytest.fixture
def backup(backed_up):
    return backed_up[1]


def killed_restore(home, backup, event, text):
    code = f"die_before({event!r}, {text!r})\napp.restore({str(backup)!r}, replace=True)"
    command = spawn(home, code)
    _, errors = command.communicate()
    assert command.returncode == -signal.SIGKILL, errors


def test_a_backup_holds_no_password(home, backup):
    password = ManagedServer(home).password.encode()
    with zipfile.ZipFile(backup) as archive:
        names = archive.namelist()
        assert not [name for name in names if password in archive.read(name)]
    assert not [name for name in names if "system" in name or "auth" in name]


def test_a_backup_restores_into_a_new_home(backup, managed_home):
    Tunegraph(managed_home.path).restore(backup)
    assert read(managed_home) == BACKED_UP
    assert_no_leftovers(managed_home)


def test_restoring_over_data_needs_replace(home, backup):
    (home.histories / "me").unlink()
    with pytest.raises(TunegraphError, match="--replace"):
        Tunegraph(home.path).restore(backup)
    assert run_cypher(home, "MATCH (note:Note) RETURN note.text") == ["later"]


@pytest.mark.parametrize(
    ("event", "text"),
    [("open", "work/home/models"), ("os.rename", "work/home/neo4j/state.json")],
    ids=["while unpacking", "with a second server launched and not yet on record"],
)
def test_a_restore_killed_before_the_swap_leaves_the_old_home(home, backup, event, text):
    killed_restore(home, backup, event, text)
    assert read(home) == LATER
    assert_no_leftovers(home)


def test_a_restore_killed_within_the_swap_leaves_the_new_home(home, backup):
    uri = ManagedServer(home).status().uri
    killed_restore(home, backup, "os.rename", "incoming/models")
    assert read(home) == BACKED_UP
    assert ManagedServer(home).status().uri == uri
    assert_no_leftovers(home)


def test_a_restore_whose_server_is_killed_fails_and_leaves_the_old_home(home, backup):
    staged = Instance(home.server / "work" / "home" / "neo4j")
    command = spawn(home, f"app.restore({str(backup)!r}, replace=True)")
    wait_until(lambda: staged.read_state().pid)
    assert read(home) == LATER  # Other commands go on, and leave the work in progress alone.
    kill(psutil.Process(staged.read_state().pid))
    assert "TunegraphError: Neo4j did not start: it was killed" in command.communicate()[1]
    assert read(home) == LATER
    assert_no_leftovers(home)


def test_a_sound_zip_of_a_corrupt_store_is_refused(home, backup, tmp_path):
    with zipfile.ZipFile(backup) as sound, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in sound.namelist():
            bad.writestr(name, "garbage" * 2000 if "/neostore" in name else sound.read(name))
    with pytest.raises(TunegraphError, match="cannot open the store"):
        Tunegraph(home.path).restore(tmp_path / "bad.zip", replace=True)
    assert read(home) == LATER
    assert_no_leftovers(home)


def test_a_backup_of_a_newer_graph_is_refused(home, tmp_path):
    app = Tunegraph(home.path)
    run_cypher(home, f"CREATE (:Tunegraph {{format: {FORMAT + 1}}})")
    app.backup(tmp_path / "newer.zip")
    run_cypher(home, "MATCH (marker:Tunegraph) DELETE marker")
    with pytest.raises(TunegraphError, match="Upgrade tunegraph"):
        app.restore(tmp_path / "newer.zip", replace=True)
    assert run_cypher(home, "MATCH (marker:Tunegraph) RETURN marker") == []


def test_the_importer_allows_no_bad_row(home, tmp_path):
    (tmp_path / "nodes.csv").write_text(":ID,:LABEL\n1,Note\n")
    (tmp_path / "edges.csv").write_text(":START_ID,:END_ID,:TYPE\n1,404,CITES\n")
    files = [f"--nodes={tmp_path / 'nodes.csv'}", f"--relationships={tmp_path / 'edges.csv'}"]
    with pytest.raises(TunegraphError, match=r"importer failed: .*404"):
        ManagedServer(home).import_store(files, lambda _: pytest.fail("the import was accepted"))
    assert read(home) == LATER
    assert_no_leftovers(home)
