import os
import resource

import pytest

from support import sources
from support.sources import played, write_file
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.history import saved
from tunegraph.graph.history.saved import forget_history, save_plays, saved_histories, saved_plays
from tunegraph.graph.home import Home
from tunegraph.graph.readers.exports import read_export


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def plays(tmp_path):
    export = sources.spotify_extended(played("Björk", "311"))
    return read_export(write_file(tmp_path / "export", export)).table


def test_any_name_has_a_private_file_of_its_own(home, plays):
    users = ["me", "Me", "../../me"]
    for user in users:
        save_plays(home, user, plays)
    assert sorted(saved_histories(home)) == sorted(users)
    assert saved_plays(home, "Me").equals(plays)
    assert [path.stat().st_mode & 0o777 for path in home.histories.iterdir()] == [0o600] * 3
    forget_history(home, "me")
    forget_history(home, "nobody")
    assert sorted(saved_histories(home)) == ["../../me", "Me"]


def test_forgetting_deletes_the_draft_of_a_killed_save(home, plays):
    save_plays(home, "me", plays)
    (path,) = home.histories.iterdir()
    path.with_name(f".{path.name}.1.partial").write_bytes(path.read_bytes())
    forget_history(home, "me")
    assert list(home.histories.iterdir()) == []


def test_ip_addresses_are_not_kept(home, plays):
    save_plays(home, "me", plays)
    assert sources.IP_ADDRESS not in saved_plays(home, "me").to_csv()


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_write_that_runs_out_of_room_leaves_the_old_plays(home, plays):
    save_plays(home, "me", plays[:1])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        with pytest.raises(TunegraphError, match="free space"):
            save_plays(home, "me", plays)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(saved_plays(home, "me")) == 1
    assert len(list(home.histories.iterdir())) == 1


def test_a_newer_format_is_refused(home, plays, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setattr(saved, "FORMAT", saved.FORMAT + 1)
        save_plays(home, "me", plays)
    with pytest.raises(TunegraphError, match="Upgrade"):
        saved_plays(home, "me")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-20], lambda data: data.replace(b"311", b"312")]
)
def test_a_corrupt_file_is_refused_and_left(home, plays, damage):
    save_plays(home, "me", plays)
    (path,) = home.histories.iterdir()
    corrupt = damage(path.read_bytes())
    path.write_bytes(corrupt)
    with pytest.raises(TunegraphError, match="corrupt"):
        saved_histories(home)
    assert path.read_bytes() == corrupt
