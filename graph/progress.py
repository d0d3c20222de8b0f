"""Messages and progress, which go to standard error and never to standard output."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tunegraph.graph.text import printable

log = logging.getLogger("tunegraph")

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 15.0
_REDRAW_SECONDS = 0.1
_display = threading.Lock()


class _Step:
    def __init__(self, description: str, total: float | None) -> None:
        self.description = printable(description)
        self.total = total
        self.done = 0.0
        self.started = time.monotonic()

    def advance(self, amount: float) -> None:
        self.done += amount


_open_steps: list[_Step] = []


@contextmanager
def step(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show that work is under way if it takes a while; yields `advance(amount)`.

    A terminal gets bars. Otherwise the log gets a line now and then. Steps may nest.
    """
    current = _Step(description, total)
    finished = threading.Event()
    watcher = None
    _open_steps.append(current)
    if log.isEnabledFor(logging.INFO) and _display.acquire(blocking=False):
        watcher = threading.Thread(target=_watch, args=(finished,), daemon=True)
        watcher.start()
    try:
        yield current.advance
    finally:
        _open_steps.remove(current)
        if watcher:
            finished.set()
            watcher.join()
            _display.release()


def _watch(finished: threading.Event) -> None:
    if not finished.wait(_QUIET_SECONDS):
        (_draw_bars if sys.stderr.isatty() else _log_lines)(finished)


def _log_lines(finished: threading.Event) -> None:
    while True:
        parts = [
            f"{s.description} ({s.done / s.total:.0%})" if s.total else s.description
            for s in list(_open_steps)
        ]
        if parts:
            log.info("%s ...", ": ".join(parts))
        if finished.wait(_SECONDS_BETWEEN_LINES):
            return


def _draw_bars(finished: threading.Event) -> None:
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    def bars() -> Table:
        grid = Table.grid(padding=(0, 2))
        for s in list(_open_steps):
            bar = ProgressBar(total=s.total or None, completed=s.done, width=30)
            grid.add_row(Text(s.description), bar, f"{time.monotonic() - s.started:.0f} s")
        return grid

    with Live(
        get_renderable=bars,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=1 / _REDRAW_SECONDS,
    ):
        finished.wait()
