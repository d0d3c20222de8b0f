"""An archive of Neo4j's parsed classes, with which Java starts it in little over half the time.

The first server lists the classes that it loads. This module, run as a program, then makes the
archive in the background, once for all homes. Java ignores an archive that does not fit.
"""

import hashlib
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tunegraph.graph.server import jars, java
from tunegraph.graph.server.files import flush
from tunegraph.graph.server.memory import GIB, machine_memory

_LONGEST_LINE = 4000  # Java lists some lambdas on lines that it then refuses to read.
_LEAST_MACHINE_MEMORY = 4 * GIB
_ARCHIVES_KEPT = 2  # Enough for the machine's Java and the bundled one.
_NICENESS = 10


def options(libraries: Sequence[Path], class_list: Path) -> list[str]:
    """Java's options to use the archive or, if there is none yet, to list classes for one."""
    archive = _path(libraries)
    if archive.exists():
        return [f"-XX:SharedArchiveFile={archive}"]
    if os.name == "posix" and machine_memory() >= _LEAST_MACHINE_MEMORY:
        return [f"-XX:DumpLoadedClassList={class_list}"]
    return []


def make_in_background(class_list: Path) -> None:
    if not class_list.exists():
        return
    with class_list.open("rb") as classes:
        maker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            cwd=jars.cache(),
            env=java.environment(jars.cache(), []) | {"TUNEGRAPH_CACHE": str(jars.cache().parent)},
            stdin=classes,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
    threading.Thread(target=maker.wait, daemon=True).start()


def make(class_list: bytes) -> None:
    from filelock import FileLock, Timeout

    folder = jars.cache()
    libraries = [folder / jar.filename for jar in jars.listed() if not jar.is_browser]
    archive = _path(libraries)
    with suppress(Timeout), FileLock(folder / "classes.lock", blocking=False):
        if archive.exists():
            return
        classes, partial = folder / "classes.txt", folder / "classes.partial"
        *whole_lines, _ = class_list.split(b"\n")  # The server is still writing the list.
        classes.write_bytes(b"\n".join(line for line in whole_lines if len(line) < _LONGEST_LINE))
        dump = [f"-XX:SharedClassListFile={classes}", f"-XX:SharedArchiveFile={partial}"]
        try:
            subprocess.run(
                [*java.command(GIB), "-Xshare:dump", *dump],
                env=java.environment(folder, libraries),
                check=True,
            )
            flush(partial)
            partial.replace(archive)
            oldest_first = sorted(folder.glob("*.jsa"), key=os.path.getmtime)
            for stale in oldest_first[:-_ARCHIVES_KEPT]:
                stale.unlink()
        finally:
            partial.unlink(missing_ok=True)
            classes.unlink()


def _path(libraries: Sequence[Path]) -> Path:
    """An archive fits one Java runtime, and the jars as they were when it was made."""
    facts = [java.release(java.find_java()), [(str(j), j.stat().st_mtime) for j in libraries]]
    return jars.cache() / f"classes-{hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}.jsa"


if __name__ == "__main__":
    os.nice(_NICENESS)
    make(sys.stdin.buffer.read())
