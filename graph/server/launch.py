"""Launching Neo4j's two programs on a folder: the server and the bulk importer."""

import re
import secrets
import shutil
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import psutil
from neo4j.exceptions import AuthError

from tunegraph.graph.address import Address
from tunegraph.graph.atomic import write_private
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log, step
from tunegraph.graph.server import browser, class_archive, jars, java, settings
from tunegraph.graph.server.files import remove
from tunegraph.graph.server.instance import (
    ADMIN_CLASS,
    POLL_SECONDS,
    SERVER_CLASS,
    Instance,
    State,
    is_alive,
)
from tunegraph.graph.server.memory import MIB, Memory, machine_memory
from tunegraph.graph.server.ports import Ports, free_ports
from tunegraph.graph.text import printable

_ATTEMPTS = 3
_START_SECONDS = 900  # Recovery after a crash replays the transaction log.
_STARTED = "INFO  Started."
_PORT_TAKEN = "already in use"
_DISK_FULL = "No space left on device"
_TORN_LOG = "Unreadable bytes are encountered after last readable position"
_CAUSE = re.compile(r"^(?:Caused by: )?(?:\w+\.)+\w*(?:Exception|Error): (.+)", re.MULTILINE)
_CAUSE_CHARACTERS = 400


def start_server(instance: Instance) -> Address:
    """Bring the server up, or finish waiting for one that an interrupted command launched."""
    try:
        return _start(instance, cut_log=False)
    except TunegraphError as error:
        if _TORN_LOG not in str(error):
            raise
    # Only for this one fault: other damage to the log must stop the server, not be cut away.
    log.warning(
        "The database's log ends in a half-written transaction, as a full disk leaves it. "
        "Recovering all that came before it."
    )
    return _start(instance, cut_log=True)


def _start(instance: Instance, *, cut_log: bool) -> Address:
    if not instance.password():
        _choose_password(instance)
    for _ in range(_ATTEMPTS):
        state = instance.read_state()
        if not (process := instance.process(state)):
            instance.stop()  # A server that is not on record may have any port and password.
            ports = free_ports(state.ports)
            process = _launch_server(instance, ports, cut_log)
            instance.write_state(state := State(ports, process.pid))
        address = instance.address(state.ports)
        if state.ready:
            return address
        with step("Starting Neo4j"):
            if _wait_until_started(instance, process):
                _check_store(instance, address)
                instance.write_state(state._replace(ready=True))
                class_archive.make_in_background(instance.class_list)
                return address
        instance.stop()
        # Another program can take a port between our choosing it and the server opening it.
        if _PORT_TAKEN not in _read(instance.console_log):
            break
    raise _failure("Neo4j did not start", instance.console_log)


def holds_nodes(address: Address) -> bool:
    with closing(Database(address)) as database:
        return bool(database.read("server/any-node")[0]["found"])


def run_importer(instance: Instance, arguments: Sequence[str]) -> None:
    """Build the folder's store from files, allowing no bad row."""
    memory = _configure(instance, Ports())
    options = [
        "--bad-tolerance=0",
        "--verbose",
        f"--report-file={instance.folder / 'logs' / 'import.report'}",
        f"--max-off-heap-memory={machine_memory() // 4}",
    ]
    program = [ADMIN_CLASS, "database", "import", "full", *options, *arguments, "--", "neo4j"]
    importer = _spawn(instance, memory, program)
    with step("Importing into Neo4j"):
        if importer.wait() != 0:
            raise _failure("Neo4j's importer failed", instance.console_log)


def _choose_password(instance: Instance) -> None:
    """If an earlier one was lost, the `system` database goes with it. That holds only logins."""
    instance.stop()
    for folder in instance.database_folders("system"):
        remove(folder)
    instance.set_password(secrets.token_hex(16))


def _launch_server(instance: Instance, ports: Ports, cut_log: bool) -> psutil.Process:
    memory = _configure(instance, ports, cut_log)
    login = settings.initial_login(instance.password())
    write_private(instance.data / "dbms" / "auth.ini", login)
    # A failure is explained from this log, which must not still tell of an earlier one.
    if instance.debug_log.exists():
        instance.debug_log.replace(instance.debug_log.with_suffix(".previous.log"))
    folders = [f"--home-dir={instance.folder}", f"--config-dir={instance.folder / 'conf'}"]
    options = java.compiler_options(instance.store_bytes())
    server = _spawn(instance, memory, [*options, SERVER_CLASS, *folders, "--console-mode"])
    process = psutil.Process(server.pid)
    threading.Thread(target=server.wait, daemon=True).start()  # Leave no zombie when it ends.
    return process


def _configure(instance: Instance, ports: Ports, cut_log: bool = False) -> Memory:
    memory = Memory.plan(instance.store_bytes(), machine_memory())
    configuration = settings.configuration(ports, memory, cut_log=cut_log)
    write_private(instance.folder / "conf" / "neo4j.conf", configuration)
    return memory


def _spawn(instance: Instance, memory: Memory, program: list[str]) -> subprocess.Popen[bytes]:
    paths = jars.fetch(jars.listed())
    libraries = [path for jar, path in paths.items() if not jar.is_browser]
    (browser_jar,) = set(paths.values()).difference(libraries)
    classpath = [*libraries, *browser.classpath(instance.folder, browser_jar)]
    instance.console_log.parent.mkdir(exist_ok=True)
    instance.class_list.unlink(missing_ok=True)
    options = [instance.tag, *class_archive.options(libraries, instance.class_list)]
    with instance.console_log.open("wb") as console:
        return subprocess.Popen(
            [*java.command(memory.heap), *options, *program],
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
        if _STARTED in _read(instance.console_log):
            return True
        time.sleep(POLL_SECONDS)
    return False


def _check_store(instance: Instance, address: Address) -> None:
    """The server says that it has started even when it could not open the store."""
    try:
        holds_nodes(address)
    except TunegraphError as error:
        instance.stop()
        if isinstance(error.__cause__, AuthError):
            raise TunegraphError(
                f"Neo4j no longer accepts the password in {instance.password_file}. "
                "Delete that file to have a new one set. The data is kept."
            ) from error
        raise _failure(
            "Neo4j cannot open the store",
            instance.debug_log,
            "If the store is damaged, `tunegraph db restore FILE --replace` brings back a backup.",
        ) from error


def _read(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace")


def _failure(what: str, log: Path, advice: str = "Put that right and try again.") -> TunegraphError:
    """Quote the root cause from Java's output, which is mostly stack traces."""
    text = _read(log)
    if _DISK_FULL in text or shutil.disk_usage(log).free < MIB:
        return TunegraphError(f"{what}: the disk is full. Make room and try again.")
    causes = _CAUSE.findall(text) or [_without_log_lines(text) or "it was killed"]
    cause = printable(causes[-1][:_CAUSE_CHARACTERS]).rstrip(". ")
    return TunegraphError(f"{what}: {cause}. {advice}")


def _without_log_lines(text: str) -> str:
    """What Java itself printed, such as that it could not reserve the heap."""
    lines = (line for line in text.splitlines() if not line.startswith("Picked up "))
    return " ".join(line for line in lines if not line[:4].isdigit()).strip()
