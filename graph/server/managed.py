"""The Neo4j server that tunegraph runs for a home.

Every command calls `start`, so what only a launch needs is imported when one happens.
Locks are taken in one order: `models`, `write`, `server`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from tunegraph.graph.address import Address
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.progress import step
from tunegraph.graph.server import swap
from tunegraph.graph.server.files import disk_errors, remove
from tunegraph.graph.server.instance import Instance


class Status(NamedTuple):
    running: bool
    store_bytes: int
    pid: int | None = None
    uri: str | None = None
    browser: str | None = None
    """Where Neo4j Browser is served."""


class ManagedServer:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._live = Instance(home.server)
        self._work = home.server / "work"
        self._staged_home = Home(self._work / "home")
        self._staged = Instance(self._staged_home.server)
        self.scratch = self._work / "scratch"
        """A place for the importer's input, which lasts while the `write` lock is held."""
        self.password_file = self._live.password_file

    @property
    def password(self) -> str:
        """The password of the user `neo4j`, once the server has been started."""
        return self._live.password()

    def start(self) -> Address:
        """The server's address, after starting it if it is not running."""
        with disk_errors(f"Cannot start the database in {self.home.path}"):
            self._clear_abandoned_work()
            state = self._live.read_state()
            if state.ready and self._live.process(state) and self._live.password():
                return self._live.address(state.ports)

            from tunegraph.graph.server.launch import start_server

            with self._locked():
                return start_server(self._live)

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self.home.server.exists():
            return self._live.stop()  # One may have outlived its folder.
        with disk_errors(f"Cannot stop the database in {self.home.path}"):
            self._clear_abandoned_work()
            with self._locked(), step("Stopping Neo4j"):
                return self._live.stop()

    def status(self) -> Status:
        from tunegraph.graph.server import browser

        state = self._live.read_state()
        size = self._live.store_bytes()
        if not self._live.process(state):
            return Status(False, size)
        uri = self._live.address(state.ports).uri
        return Status(True, size, state.pid, uri, browser.url(state.ports))

    def settle(self) -> None:
        """Finish a swap that was interrupted after its moment of change."""
        with self._locked():
            pass

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Keep the server stopped. Commands that need it wait, and then find it as it was."""
        with self._locked():
            with step("Stopping Neo4j"):
                was_running = self._live.stop()
            try:
                yield
            except (OSError, TunegraphError):
                if was_running:
                    with suppress(TunegraphError):  # The first failure is the one to report.
                        self.start()
                raise
            if was_running:
                self.start()

    def import_store(self, arguments: Sequence[str], finish: Callable[[Address], None]) -> Address:
        """Replace the store with one that Neo4j's bulk importer builds, and start the server.

        `arguments` are options of `neo4j-admin database import full`, with absolute paths.
        """
        from tunegraph.graph.server.launch import run_importer

        def build(staged: Home) -> None:
            run_importer(Instance(staged.server), arguments)
            remove(self.scratch)

        with disk_errors("Cannot import the data"):
            self.replace(swap.store_only, build, finish)
        return self.start()

    def replace(
        self, parts: swap.Parts, build: Callable[[Home], None], finish: Callable[[Address], None]
    ) -> None:
        """Replace parts of the home with those that `build` puts in an empty one.

        `finish` then gets a temporary server on the new store. The old parts serve until it has
        returned, and a failure or a crash at any point leaves all the old or all the new.
        """
        from tunegraph.graph.server.launch import start_server

        with self.home.lock("write", "another write"):
            try:
                self._staged.stop(discard=True)
                remove(self._staged_home.path)
                self._staged_home.create()
                build(self._staged_home)
                self._staged.set_password(self._live.password())
                finish(start_server(self._staged))
                with step("Closing the new store"):
                    self._staged.stop()
                    swap.prepare(self._staged_home, parts)
                with self.paused():
                    swap.commit(self._staged_home, self.home)
                    swap.complete(self.home)
            finally:
                self._clear_work()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self.home.lock("server", "another command that starts, stops or copies the database"):
            swap.complete(self.home)
            yield

    def _clear_work(self) -> None:
        self._staged.stop(discard=True)
        remove(self._work)

    def _clear_abandoned_work(self) -> None:
        """A killed import leaves files and perhaps a server. A live one holds the write lock."""
        if not self._work.exists():
            return
        from filelock import FileLock, Timeout

        # Not `Home.lock`, which would wait, and would let in a thread that is itself importing.
        with suppress(Timeout), FileLock(self.home.path / "write.lock", blocking=False):
            self._clear_work()
