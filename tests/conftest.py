"""Fixtures for all tests. They run on a real Neo4j, and never on the user's own.

TUNEGRAPH_TEST_HOME names a home whose server is reused and left running. Its data is erased.
TUNEGRAPH_TEST_DATA names the folder of real data sets.
"""

import os
import secrets
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tunegraph.graph.address import Address
from tunegraph.graph.home import Home
from tunegraph.graph.server.jars import NEO4J_VERSION
from tunegraph.graph.server.managed import ManagedServer

REPOSITORY = Path(__file__).parent.parent

# In batches, so that a large graph does not have to fit in one transaction.
ERASE = (
    "MATCH ()-[edge]->() CALL (edge) { DELETE edge } IN TRANSACTIONS OF 50000 ROWS",
    "MATCH (node) CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 50000 ROWS",
)


def pytest_configure():
    # A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name in list(os.environ):
        if name.startswith("NEO4J_"):
            del os.environ[name]
    # The tests' servers live briefly, and Java's optimising compiler would double their cost.
    os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    # Several workers share the cores, where idle BLAS and OpenMP threads would spin.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_home(tmp_path_factory):
    """A test that names no home must not reach the one in the platform's data folder."""
    home = Home.locate(tmp_path_factory.mktemp("default-home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUNEGRAPH_HOME", str(home.path))
        yield
    ManagedServer(home).stop()


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def server_in_container():
    from testcontainers.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    container = Neo4jContainer(f"neo4j:{NEO4J_VERSION}-community", password=password)
    container.with_env("NEO4J_dbms_usage__report_enabled", "false")
    container.with_bind_ports(container.port, ("127.0.0.1", None))
    with container:
        yield Address(container.get_connection_url(), password=password)


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    """The address of the test server, one for each pytest-xdist worker."""
    kept_home = os.environ.get("TUNEGRAPH_TEST_HOME")
    if not kept_home and docker_answers():
        with server_in_container() as address:
            yield address
        return
    worker = os.environ.get("PYTEST_XDIST_WORKER", "")
    folder = Path(kept_home, worker) if kept_home else tmp_path_factory.mktemp("server")
    server = ManagedServer(Home.locate(folder))
    try:
        address = server.start()
        # To the homes of the tests, this is a server of the user's and not their own.
        yield Address(address.uri, address.username, address.password, address.database)
    finally:
        if not kept_home:
            server.stop()


@pytest.fixture
def database(neo4j):
    """A connection to the test server, with no nodes in it. Indexes and constraints stay."""
    from tunegraph.graph.database import Database

    database = Database(neo4j)
    with database.session(write=True) as session:
        for query in ERASE:
            session.run(query).consume()
    yield database
    database.close()


@pytest.fixture
def app(database, tmp_path):
    """The Python API, on a new home and the emptied test server."""
    from tunegraph.recommender import Tunegraph

    with Tunegraph(tmp_path / "home", server=database.address) as app:
        yield app


@pytest.fixture
def cli_environment(database, tmp_path):
    """The environment in which a subprocess finds the same home and database as `app`."""
    from support.servers import server_environment

    home = {"TUNEGRAPH_HOME": str(tmp_path / "home")}
    return os.environ | home | server_environment(database.address)


@pytest.fixture
def run_cli(cli_environment):
    """Run the installed `tunegraph` command, and return its `CompletedProcess`."""

    def run(*arguments, input=None):
        return subprocess.run(
            [Path(sys.executable).with_name("tunegraph"), *map(str, arguments)],
            env=cli_environment,
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run


@pytest.fixture
def managed_home(tmp_path):
    """A new home for a server of its own, which is stopped afterwards."""
    home = Home.locate(tmp_path / "managed home")
    yield home
    ManagedServer(home).stop()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data sets, which are not part of the repository."""
    folder = Path(os.environ.get("TUNEGRAPH_TEST_DATA") or REPOSITORY.parent / "shared" / "data")
    if not folder.is_dir():
        pytest.skip(f"no real data in {folder}; name its folder in TUNEGRAPH_TEST_DATA")
    return folder
