import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.sources import HETREC, write_folder, write_zip
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers import lastfm
from tunegraph.graph.readers.source import read_source


def read(folder, **changes):
    changed = {f"{name}.dat": content for name, content in changes.items()}
    return read_source(write_folder(folder, HETREC | changed))


def test_names_and_ids_stay_text(tmp_path):
    reading = read(tmp_path)
    data = reading.dataset
    assert set(data.items["name"]) == {"Björk", '"Weird Al" Yankovic', "08001", "nan"}
    assert set(data.tags["name"]) == {"español", "unused"}
    listens = data.with_ids("listens")[["user", "item", "plays"]].values.tolist()
    assert sorted(listens) == [["007", "4", 1], ["2", "1", 10], ["2", "2", 5]]
    assert (len(data.friendships), len(data.taggings)) == (1, 1)
    assert reading.skipped == {"a tag on an artist that artists.dat lacks": 1}


def test_copies_differ_in_packing_letter_case_line_ends_and_tag_file(tmp_path):
    copy = {f"x/{name.upper()}": text.replace(b"\r", b"") for name, text in HETREC.items()}
    del copy["x/USER_TAGGEDARTISTS.DAT"]
    copy["x/user_taggedartists-timestamps.dat"] = "userID\tartistID\ttagID\ttimestamp\n2\t1\t1\t-5"
    zipped = read_source(write_zip(tmp_path / "renamed", copy))
    assert zipped.dataset.equals(read(tmp_path / "folder").dataset)


def test_tags_and_friendships_may_be_absent(tmp_path):
    reading = read(tmp_path, tags=None, user_taggedartists=None, user_friends=None)
    assert (len(reading.dataset.listens), len(reading.dataset.tags)) == (3, 0)
    assert len(reading.notes) == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"artists": None}, "lacks artists.dat"),
        ({"tags": None}, "lacks tags.dat"),
        ({"user_friends": ""}, "user_friends.dat is empty"),
        ({"user_artists": "userID\tartistID\tweight\n"}, "holds no plays"),
        ({"user_artists": "2\t1\t10\n"}, "user_artists.dat, line 1: expected a header"),
        ({"user_artists": "userID\tartistID\tweight\n\n2\t1\tmany"}, "line 3: expected a whole"),
        ({"user_artists": "userID\tartistID\tweight\n2\t1\t3\n2\t2"}, "line 3: expected userID"),
        ({"user_artists": "userID\tartistID\tweight\n\t1\t3"}, "line 2: expected userID"),
    ],
)
def test_a_fault_is_named(tmp_path, changes, message):
    with pytest.raises(TunegraphError, match=message):
        read(tmp_path, **changes)


def test_options_for_tables_are_not_silently_ignored(tmp_path):
    with pytest.raises(TunegraphError, match="'friends' is for tables"):
        read_source(write_folder(tmp_path, HETREC), friends="friends.csv")


def test_the_real_archive_is_read_whole(real_data):
    path = real_data / "hetrec2011-lastfm-2k.zip"
    assert hashlib.sha256(path.read_bytes()).hexdigest() == lastfm.SHA256
    assert path.stat().st_size == lastfm.SIZE
    reading = read_source(path)
    tables = ("users", "items", "listens", "friendships", "tags", "taggings")
    counts = [len(getattr(reading.dataset, table)) for table in tables]
    assert counts == [1892, 17_632, 92_834, 12_717, 11_946, 186_479 - 1538]
    assert reading.skipped.total() == 1538


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A local server that publishes a small archive, whose checksum is the expected one."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            self.send_header("Content-Length", str(len(archive)))
            self.end_headers()
            self.wfile.write(server.body)

    archive = write_zip(tmp_path / "archive.zip", HETREC).read_bytes()
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.status, server.body = 0, 200, archive
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(lastfm, "SHA256", hashlib.sha256(archive).hexdigest())
    monkeypatch.setenv("TUNEGRAPH_LASTFM_URL", f"http://127.0.0.1:{server.server_port}/a.zip")
    monkeypatch.setenv("TUNEGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def test_lastfm_is_downloaded_once_and_shows_its_licence_each_time(publisher, caplog):
    for _ in range(2):
        assert len(read_source("lastfm").dataset.listens) == 3
    assert publisher.requests == 1
    assert caplog.text.count("non-commercial") == 2


def test_a_damaged_copy_in_the_cache_is_fetched_again(publisher):
    lastfm.download_lastfm().write_bytes(b"half")
    assert lastfm.download_lastfm().read_bytes() == publisher.body


@pytest.mark.parametrize(
    ("status", "damage", "message"),
    [
        (404, bytes, "answered 404"),
        (200, lambda body: body[::-1], "wrong checksum"),
        (200, lambda body: body[:50], "connection failed"),
    ],
)
def test_a_bad_download_is_not_kept(publisher, tmp_path, status, damage, message):
    publisher.status, publisher.body = status, damage(publisher.body)
    with pytest.raises(TunegraphError, match=message):
        read_source("lastfm")
    assert not list(tmp_path.glob("cache/*.zip"))
