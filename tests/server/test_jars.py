"""Fetching jars, from a Maven repository that the test serves."""

import hashlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.server import jars

CONTENT = b"a jar" * 1000
JAR = jars.Jar(hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), "org.demo", "io", "1.0", "linux")


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body = self.server.answers.pop(0) if self.server.answers else (200, CONTENT)
        self.send_response(status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def repository(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.asked, server.answers = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("TUNEGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("TUNEGRAPH_CACHE", str(tmp_path / "a cache"))
        yield server
        server.shutdown()


def cached_jars():
    return [path.name for path in jars.cache().glob("*.jar*")]


def test_commands_at_once_download_a_jar_once_by_its_coordinates(repository):
    with ThreadPoolExecutor(3) as pool:
        fetched = list(pool.map(jars.fetch, [[JAR]] * 3))
    assert [paths[JAR].read_bytes() for paths in fetched] == [CONTENT] * 3
    assert repository.asked == ["/org/demo/io/1.0/io-1.0-linux.jar"]


@pytest.mark.parametrize("leftover", [JAR.filename, f"{JAR.filename}.partial"])
def test_a_damaged_or_half_finished_jar_is_fetched_again(repository, leftover):
    jars.cache().mkdir(parents=True)
    (jars.cache() / leftover).write_bytes(CONTENT[:100])
    assert jars.fetch([JAR])[JAR].read_bytes() == CONTENT
    assert cached_jars() == [JAR.filename]


@pytest.mark.parametrize("fault", [(200, CONTENT[:100]), (200, CONTENT[::-1]), (429, CONTENT)])
def test_a_passing_fault_is_retried(repository, fault):
    repository.answers = [fault]
    assert jars.fetch([JAR])[JAR].read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((200, CONTENT[::-1]), "wrong checksum"),
        ((200, CONTENT[:100]), "connection failed"),
        ((404, CONTENT), "status 404"),
    ],
    ids=["altered", "cut short", "missing"],
)
def test_a_lasting_fault_is_named_and_leaves_no_jar(repository, fault, cause):
    repository.answers = [fault] * 5
    with pytest.raises(TunegraphError, match=cause):
        jars.fetch([JAR])
    assert cached_jars() == []


def test_without_a_network_only_missing_jars_fail(repository, monkeypatch):
    paths = jars.fetch([JAR])
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        port = not_listening.getsockname()[1]
        monkeypatch.setenv("TUNEGRAPH_MAVEN_MIRROR", f"http://me:secret@127.0.0.1:{port}")
        assert jars.fetch([JAR]) == paths
        with pytest.raises(TunegraphError, match="Check the network") as failure:
            jars.fetch(jars.listed())
    assert "secret" not in str(failure.value)


def test_the_list_is_for_the_versions_in_use_and_its_names_do_not_collide():
    listed = jars.listed()
    assert set(jars.ROOTS) <= {f"{jar.group}:{jar.artifact}:{jar.version}" for jar in listed}
    assert len({jar.filename for jar in listed}) == len(listed)
