"""Launching Neo4j's two programs on a folder: the server and the bulk importer."""

import subprocess
import threading
import time
from collections.abc import Sequence

import psutil

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.graph.server import browser, jars, java, settings
from tunegraph.graph.server.files import write_private
from tunegraph.graph.server.instance import (
    ADMIN_CLASS,
    POLL_SECONDS,
    SERVER_CLASS,
    Instance,
    State,
    is_alive,
)
from tunegraph.graph.server.memory import Memory, machine_memory
from tunegraph.graph.server.ports import Ports, free_ports
from tunegraph.graph.text import printable

_ATTEMPTS = 3
_START_SECONDS = 900  # Recovery after a crash replays the transaction log.
_STARTED = "INFO  Started."
_PORT_TAKEN = "already in use"


def start_server(instance: Instance, password: str) -> Ports:
    """Bring the server up, or finish waiting for one that an interrupted command launched."""
    for _ in range(_ATTEMPTS):
        state = instance.read_state()
        if not (process := instance.process(state)):
            instance.stop()  # A server that is not on record may have any port and password.
            state = State(free_ports(state.ports))
            process = _launch_server(instance, state.ports, password)
            state = state._replace(pid=process.pid)
            instance.write_state(state)
        with step("Starting Neo4j"):
            if _wait_until_started(instance, process):
                instance.write_state(state._replace(ready=True))
                return state.ports
        instance.stop()
        # Another program can take a port between our choosing it and the server opening it.
        if _PORT_TAKEN not in _console(instance):
            break
    raise _failure(instance, "Neo4j did not start")


def run_importer(instance: Instance, arguments: Sequence[str]) -> None:
    """Build the folder's store from files, allowing no bad row."""
    memory = _configure(instance, Ports())
    options = [
        "--bad-tolerance=0",
        f"--report-file={instance.folder / 'logs' / 'import.report'}",
        f"--max-off-heap-memory={machine_memory() // 4}",
    ]
    program = [ADMIN_CLASS, "database", "import", "full", *options, *arguments, "--", "neo4j"]
    importer = _spawn(instance, memory, program)
    with step("Importing into Neo4j"):
        if importer.wait() != 0:
            raise _failure(instance, "Neo4j's importer failed")


def _launch_server(instance: Instance, ports: Ports, password: str) -> psutil.Process:
    memory = _configure(instance, ports)
    write_private(instance.data / "dbms" / "auth.ini", settings.initial_login(password))
    folders = [f"--home-dir={instance.folder}", f"--config-dir={instance.folder / 'conf'}"]
    server = _spawn(instance, memory, [SERVER_CLASS, *folders, "--console-mode"])
    process = psutil.Process(server.pid)
    threading.Thread(target=server.wait, daemon=True).start()  # Leave no zombie when it ends.
    return process


def _configure(instance: Instance, ports: Ports) -> Memory:
    memory = Memory.plan(instance.store_bytes(), machine_memory())
    write_private(instance.folder / "conf" / "neo4j.conf", settings.configuration(ports, memory))
    return memory


def _spawn(instance: Instance, memory: Memory, program: list[str]) -> subprocess.Popen[bytes]:
    libraries = jars.fetch(jars.listed())
    classpath = [*browser.classpath(instance.folder, libraries), *libraries]
    instance.console_log.parent.mkdir(exist_ok=True)
    with instance.console_log.open("wb") as console:
        return subprocess.Popen(
            [*java.command(memory.heap), instance.tag, *program],
            env=java.environment(instance.folder, classpath),
            cwd=instance.folder,
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Out of reach of the terminal's Ctrl-C and hang-up.
        )


def _wait_until_started(instance: Instance, process: psutil.Process) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while is_alive(process) and time.monotonic() < deadline:
        if _STARTED in _console(instance):
            return True
        time.sleep(POLL_SECONDS)
    return False


def _console(instance: Instance) -> str:
    return instance.console_log.read_text(encoding="utf-8", errors="replace")


def _failure(instance: Instance, what: str) -> TunegraphError:
    lines = [line for line in _console(instance).splitlines() if line and not line[0].isspace()]
    return TunegraphError(f"{what}: {printable(lines[-1]) if lines else 'it was killed'}")
