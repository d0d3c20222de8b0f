"""A home in which work is timed through both interfaces, and the table of what it took."""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from measuring import COMMAND, best_time, peak_memory, run, time_to_stop, watch

from tunegraph.graph.server.files import remove
from tunegraph.recommender import Tunegraph

REQUESTS, WARM_UP = 300, 100
COLUMNS = ("Data", "Work", "Command", "Memory", "Python API", "Memory", "Silent", "Deaf")
NOTICEABLE_SECONDS = 2


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells + ("",) * (len(COLUMNS) - len(cells)))), "|", flush=True)


def gibibytes(peak: list[int]) -> str:
    return f"{peak[0] / 2**30:.2f} GiB"


@dataclass
class Bench:
    name: str
    app: Tunegraph
    folder: Path
    options: argparse.Namespace
    long_commands: list[tuple[str, list[object], float]] = field(default_factory=list)

    @property
    def outputs(self) -> Path:
        return self.folder / "outputs"

    def time(
        self,
        work: str,
        arguments: list[object],
        call: Callable[[], object] | None = None,
        *,
        long: bool = False,
        interrupt: bool = True,
    ) -> float:
        """Returns the last seconds measured. `long` work runs once, and again to `interrupt`."""
        if work in self.options.skip:
            return 0
        home, seconds = self.app.home.path, 0.0
        command, api, waits = ["", ""], ["", ""], []
        if arguments:
            arguments = [*arguments, "--home", home]
            self._clear_outputs()
            with peak_memory(home, with_this_process=False) as peak:
                if long:
                    seconds, *waits = watch(arguments)
                else:
                    seconds = best_time(partial(run, COMMAND, *arguments))
            if long and interrupt:
                self.long_commands.append((work, arguments, seconds))
            command = [f"{seconds:.2f} s", gibibytes(peak)]
        if call and seconds < self.options.repeat_below:
            self._clear_outputs()
            with peak_memory(home, with_this_process=True) as peak:
                seconds = best_time(call, 1 if long else 3)
            api = [f"{seconds:.3f} s", gibibytes(peak)]
        row(self.name, work, *command, *api, *(f"{wait:.1f} s" for wait in waits))
        return seconds

    def requests(self, users: list[str], heaviest: str) -> None:
        """Blended lists with reasons, each for another user, from a process that is under way."""
        times = [best_time(partial(self.app.recommend, user), 1) for user in users][WARM_UP:]
        median, tail = np.percentile(times, [50, 99]) * 1000
        row(self.name, "one list: median, 99th percentile", "", "", f"{median:.0f}, {tail:.0f} ms")
        self.time("one list, heaviest user", [], partial(self.app.recommend, heaviest))

    def interruptions(self) -> None:
        for work, arguments, seconds in reversed(self.long_commands):
            if NOTICEABLE_SECONDS < seconds < self.options.repeat_below:
                self._clear_outputs()
                self.app.start_database()
                after = random.uniform(0.1, 0.9) * seconds
                stop = time_to_stop(arguments + ["--replace"] * (work == "load"), after)
                outcome = "had ended" if stop is None else f"{stop:.2f} s"
                row(self.name, f"Ctrl-C {after:.0f} s into {work}", outcome)

    def _clear_outputs(self) -> None:
        remove(self.outputs)
        self.outputs.mkdir()


@contextmanager
def new_home(name: str, options: argparse.Namespace) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder, Tunegraph(Path(folder, "home")) as app:
        try:
            yield Bench(name, app, Path(folder), options)
        finally:
            app.stop_database()
