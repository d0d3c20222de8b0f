"""Getting a Spark session, and saying what went wrong in it. This imports without pyspark."""

import ipaddress
import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import psutil

from tunegraph.graph.address import Address
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.graph.text import printable

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_LOOPBACK = "127.0.0.1"
_SHARE_OF_MEMORY = 0.25
_SETTINGS = {
    "spark.app.name": "tunegraph",
    "spark.ui.showConsoleProgress": "false",
    # The item factors come back in one piece.
    "spark.driver.maxResultSize": "0",
    # Spark already runs a task on each core.
    "spark.executorEnv.NUMBA_NUM_THREADS": "1",
}
# The UI has no login, and beside a remote master it would listen on the network.
_REMOTE_SETTINGS = {"spark.ui.enabled": "false"}
_LOCAL_VARIABLES = {
    "SPARK_LOCAL_IP": _LOOPBACK,  # The UI heeds nothing else.
    "SPARK_SCALA_VERSION": "2.13",  # The workers of a local-cluster cannot tell it themselves.
    "PYSPARK_PYTHON": sys.executable,
}
_EXCEPTION_LINE = re.compile(r"^([\w.]+(?:Error|Exception)): (.+)$", re.MULTILINE)


@contextmanager
def spark_session(master: str | None, address: Address) -> Iterator["SparkSession"]:
    """The active session, which is left running, or else a new one for the block."""
    if find_spec("pyspark") is None:
        raise TunegraphError("Spark is an optional extra: pip install 'tunegraph[spark]'")
    from pyspark import SparkContext
    from pyspark.sql import SparkSession, is_remote

    if is_remote() or (master or "").startswith("sc://"):
        raise TunegraphError("Spark Connect cannot broadcast a model. Use a classic Spark master.")
    # Unlike `getActiveSession`, this also finds another thread's session, and a bare context.
    active = SparkContext._active_spark_context
    if active and master not in (None, active.master):
        raise TunegraphError(
            f"A Spark session on {active.master} is active. Stop it, or name no master."
        )
    master = active.master if active else master or "local[*]"
    require_reachable(address, master)
    with _explained(), ExitStack() as own:
        yield SparkSession.builder.getOrCreate() if active else own.enter_context(_started(master))


def require_reachable(address: Address, master: str) -> None:
    """Refuse executors on other machines if only this one can reach the database."""
    if _is_local(master) or (master.startswith("spark://") and _is_loopback(master)):
        return
    if address.managed or _is_loopback(address.uri):
        which = "the home's own database" if address.managed else address.uri
        raise TunegraphError(
            f"The executors of {master} cannot read {which}, which is on this machine's loopback "
            "only. Set NEO4J_URI to a Neo4j server that they can reach, or use a local master "
            "such as local[*]."
        )


def _is_local(master: str) -> bool:
    return master.partition("[")[0] in ("local", "local-cluster")


def _is_loopback(url: str) -> bool:
    host = None
    try:
        host = urlsplit(url).hostname
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def _started(master: str) -> Iterator["SparkSession"]:
    from pyspark.sql import SparkSession

    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise TunegraphError("Spark needs Java 17 or 21. Put it on the PATH, or set JAVA_HOME.")
    with TemporaryDirectory(prefix="tunegraph-spark-", ignore_cleanup_errors=True) as scratch:
        settings = _SETTINGS | (_local_settings(scratch) if _is_local(master) else _REMOTE_SETTINGS)
        on_interrupt = signal.getsignal(signal.SIGINT)
        with step("Starting Spark"), _environment(_LOCAL_VARIABLES if _is_local(master) else {}):
            session = SparkSession.builder.master(master).config(map=settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()
            if threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGINT, on_interrupt)  # Spark's handler needs its session.


def _local_settings(scratch: str) -> dict[str, str]:
    return {
        "spark.log.level": "OFF",
        "spark.driver.host": _LOOPBACK,
        "spark.driver.bindAddress": _LOOPBACK,
        "spark.driver.memory": f"{int(_SHARE_OF_MEMORY * psutil.virtual_memory().total) >> 20}m",
        "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),  # Not the usual 200.
        # Without checkpoints, the lineage of many iterations overflows the stack.
        "spark.checkpoint.dir": scratch,
    }


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _explained() -> Iterator[None]:
    """Turn a failure of Spark's into our own error, which names the first cause and no stack."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException) as error:
        lines = _EXCEPTION_LINE.findall(str(error).replace("\n: ", "\n"))
        ours = [line for line in lines if line[0].startswith("tunegraph.")]
        name, cause = (ours or lines or [("", str(error).strip().partition("\n")[0])])[-1]
        if name == "ModuleNotFoundError":
            cause += ". Every executor needs tunegraph[spark] in its Python."
        raise TunegraphError(f"Spark failed: {printable(cause)}") from error
