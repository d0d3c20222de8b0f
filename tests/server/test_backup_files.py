"""Backups and restores that are refused before any server opens them."""

import json
import random
import zipfile

import pytest

from support.servers import spawn
from tunegraph.graph.server.archive import FORMAT, MANIFEST
from tunegraph.graph.server.files import files_in
from tunegraph.recommender import Tunegraph, TunegraphError

STORE_FILE = "neo4j/data/databases/neo4j/neostore"


@pytest.fixture
def app(managed_home):
    """A stopped home. Its store is never opened, so any bytes will do."""
    store = managed_home.path / STORE_FILE
    store.parent.mkdir(parents=True)
    store.write_bytes(random.Random(0).randbytes(200_000))
    return Tunegraph(managed_home.path)


@pytest.fixture
def backup(app, tmp_path):
    app.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def snapshot(folder):
    return {path: path.read_bytes() for path in files_in(folder) if path.suffix != ".lock"}


def assert_refused(app, file, message):
    before = snapshot(file.parent)
    with pytest.raises(TunegraphError, match=message):
        app.restore(file, replace=True)
    assert snapshot(file.parent) == before


def forge(file, names, **manifest):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "files": len(names)} | manifest))
        for name in names:
            archive.writestr(name, "text")
    return file


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:100_000] + bytes(10) + data[100_010:],
        lambda data: data[:100_000] + data[100_010:],
        lambda data: data.replace(MANIFEST.encode(), MANIFEST.upper().encode()),
    ],
    ids=["empty", "cut short", "overwritten", "a gap", "no manifest"],
)
def test_a_damaged_backup_changes_nothing(app, backup, damage):
    backup.write_bytes(damage(backup.read_bytes()))
    assert_refused(app, backup, "damaged or is not a tunegraph backup")


def test_a_missing_newer_or_incomplete_backup_changes_nothing(app, tmp_path):
    file = tmp_path / "backup.zip"
    assert_refused(app, file, "There is no file")
    assert_refused(app, forge(file, [STORE_FILE], format=FORMAT + 1), "Upgrade tunegraph")
    assert_refused(app, forge(file, [STORE_FILE], files=2), "damaged")
    assert_refused(app, forge(file, ["models/blend"]), "holds no store")


@pytest.mark.parametrize(
    "name", ["../../../../outside", "models/../../outside", "{tmp}/outside", "neo4j/password"]
)
def test_an_entry_never_writes_outside_its_folder(app, tmp_path, name):
    file = forge(tmp_path / "backup.zip", [STORE_FILE, name.format(tmp=tmp_path)])
    assert_refused(app, file, "does not belong")


def test_a_backup_too_large_for_the_disk_is_refused_before_unpacking(app, tmp_path):
    with zipfile.ZipFile(forge(tmp_path / "backup.zip", [], files=1), "a") as archive:
        archive.writestr(STORE_FILE, "text")
        archive.getinfo(STORE_FILE).file_size = 2**60
    assert_refused(app, tmp_path / "backup.zip", "Make room")


@pytest.mark.parametrize("call", ["backup({!r})", "restore({!r}, replace=True)"])
def test_a_write_that_the_disk_refuses_loses_nothing(app, backup, call):
    before = snapshot(backup.parent)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"
    _, errors = spawn(app.home, f"{limit}\napp.{call.format(str(backup))}").communicate()
    assert "TunegraphError: Cannot" in errors
    assert "free space" in errors
    assert snapshot(backup.parent) == before


def test_a_backup_replaces_only_an_earlier_backup(app, backup, tmp_path):
    app.backup(backup)
    assert backup.stat().st_mode & 0o077 == 0
    (tmp_path / "plays.csv").write_text("user,artist")
    before = snapshot(tmp_path)
    for file, message in [
        (tmp_path / "plays.csv", "not an earlier backup"),
        (tmp_path / "nowhere" / "backup.zip", "no folder"),
        (app.home.server / "backup.zip", "inside what is being backed up"),
    ]:
        with pytest.raises(TunegraphError, match=message):
            app.backup(file)
    assert snapshot(tmp_path) == before


def test_a_home_without_a_database_has_nothing_to_back_up(tmp_path):
    with pytest.raises(TunegraphError, match="no database"):
        Tunegraph(tmp_path / "home").backup(tmp_path / "backup.zip")


def test_a_server_of_the_users_is_left_to_its_own_tools(neo4j, tmp_path, backup):
    app = Tunegraph(tmp_path / "other", server=neo4j)
    calls = [app.start_database, app.stop_database]
    for call in [*calls, lambda: app.backup(backup), lambda: app.restore(backup)]:
        with pytest.raises(TunegraphError, match="NEO4J_URI"):
            call()
    with app:
        status = app.database_status().iloc[0]
    assert (status["status"], status["managed"], status["uri"]) == ("running", False, neo4j.uri)
