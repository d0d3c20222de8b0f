"""One Neo4j folder and the processes that run on it. Callers hold the home's server lock."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tunegraph.graph.address import Address
from tunegraph.graph.atomic import write_private
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.server.files import files_in
from tunegraph.graph.server.ports import LOOPBACK, Ports

SERVER_CLASS = "org.neo4j.server.CommunityEntryPoint"
ADMIN_CLASS = "org.neo4j.cli.AdminTool"
POLL_SECONDS = 0.05

_STOP_SECONDS = 120


class State(NamedTuple):
    """What was last launched. The ports outlive the process, to be used again."""

    ports: Ports = Ports()
    pid: int | None = None
    ready: bool = False


class Instance:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.console_log = folder / "logs" / "console.log"
        self.debug_log = folder / "logs" / "debug.log"
        self.class_list = folder / "logs" / "classes.txt"
        self.password_file = folder / "password"
        self.tag = f"-Dtunegraph.folder={folder}"
        """An argument that tells this folder's processes from every other."""
        self._state_file = folder / "state.json"

    def database_folders(self, name: str = "neo4j") -> list[Path]:
        """A database's store and its transaction logs."""
        return [self.data / "databases" / name, self.data / "transactions" / name]

    def store_bytes(self) -> int:
        """Counts the logs too, since recent writes are on the disk only there."""
        size = 0
        for folder in self.database_folders():
            for file in files_in(folder):
                with suppress(FileNotFoundError):  # A running server prunes its logs.
                    size += file.stat().st_size
        return size

    def password(self) -> str:
        """Empty until the first launch."""
        try:
            return self.password_file.read_text(encoding="utf-8").strip()
        except FileNotFoundError:
            return ""

    def set_password(self, password: str) -> None:
        write_private(self.password_file, password)

    def address(self, ports: Ports) -> Address:
        uri = f"bolt://{LOOPBACK}:{ports.bolt}"
        return Address(uri, password=self.password(), database="neo4j", managed=True)

    def read_state(self) -> State:
        try:
            (bolt, http), pid, ready = json.loads(self._state_file.read_bytes())
            return State(Ports(int(bolt), int(http)), pid and int(pid), bool(ready))
        except (OSError, ValueError, TypeError):
            return State()

    def write_state(self, state: State) -> None:
        write_private(self._state_file, json.dumps(state))

    def process(self, state: State) -> psutil.Process | None:
        """The recorded server, unless it has ended or its id has passed to another program."""
        with suppress(psutil.Error, ValueError):
            if state.pid and self._owns(process := psutil.Process(state.pid)):
                return process
        return None

    def stop(self, *, discard: bool = False) -> bool:
        """End this folder's processes, recorded or not, and say whether there were any.

        With `discard`, the store is about to be deleted and is not worth closing cleanly.
        """
        state = self.read_state()
        if state.pid:
            with suppress(OSError, TunegraphError):  # A full disk must not prevent a stop.
                self.write_state(State(state.ports))
        processes = [p for p in map(_process, psutil.pids()) if p and self._owns(p)]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                if not discard:
                    process.terminate()
                    _wait_for_end(process)
                process.kill()
                _wait_for_end(process)
        return bool(processes)

    def _owns(self, process: psutil.Process) -> bool:
        try:
            arguments = process.cmdline()
        except psutil.Error:
            return False
        return self.tag in arguments and (SERVER_CLASS in arguments or ADMIN_CLASS in arguments)


def is_alive(process: psutil.Process) -> bool:
    """A zombie counts until its last thread has gone, since that one holds the files and ports."""
    try:
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def _process(pid: int) -> psutil.Process | None:
    try:
        return psutil.Process(pid)
    except psutil.NoSuchProcess:
        return None


def _wait_for_end(process: psutil.Process) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
