"""Measuring a command or a call: its time, its memory, and how it treats a person who waits."""

import os
import pty
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

COMMAND = str(Path(sys.executable).with_name("tunegraph"))
SHORT_SECONDS = 5


class Attention(NamedTuple):
    seconds: float
    silence: float
    """The longest time for which the terminal showed no sign of work."""
    deafness: float
    """The longest that Ctrl-C would have gone unheard."""


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    times: list[float] = []
    while len(times) < repeats and (not times or min(times) < SHORT_SECONDS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def run(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")


def watch(arguments: Sequence[object]) -> Attention:
    """Run a long command with its messages on a terminal."""
    terminal, messages = pty.openpty()
    with tempfile.NamedTemporaryFile("r") as deafness:
        command = [sys.executable, Path(__file__).with_name("watched.py"), deafness.name]
        moments, shown = [time.perf_counter()], b""
        process = _start([*command, *arguments], messages)
        os.close(messages)
        # Reading fails once the command has ended.
        with os.fdopen(terminal, "rb", buffering=0) as screen, suppress(OSError):
            while written := screen.read(65_536):
                shown = (shown + written)[-2_000:]
                moments.append(time.perf_counter())
        if process.wait():
            sys.exit(f"{arguments} failed:\n{shown.decode(errors='replace')}")
        moments.append(time.perf_counter())
        silence = max(later - earlier for earlier, later in pairwise(moments))
        return Attention(moments[-1] - moments[0], silence, float(deafness.read()))


def time_to_stop(arguments: Sequence[object], after: float) -> float | None:
    """From Ctrl-C to the command's end, or None if it had ended before."""
    process = _start([COMMAND, *arguments], subprocess.DEVNULL)
    with suppress(subprocess.TimeoutExpired):
        process.wait(after)
        return None
    process.send_signal(signal.SIGINT)
    return best_time(process.wait, 1)


def _start(command: Sequence[object], messages: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=messages,
        env=os.environ | {"TERM": "xterm"},
    )


@contextmanager
def peak_memory(home: Path, *, with_this_process: bool) -> Iterator[list[int]]:
    """Yields a list whose one entry grows to the most memory that the home's processes held."""
    peak, done = [0], threading.Event()

    def sample() -> None:
        while True:
            total = psutil.Process().memory_info().rss if with_this_process else 0
            for process in psutil.process_iter():
                with suppress(psutil.Error):
                    if str(home) in " ".join(process.cmdline()):
                        total += process.memory_info().rss
            peak[0] = max(peak[0], total)
            if done.wait(0.25):
                return

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        done.set()
        sampler.join()
