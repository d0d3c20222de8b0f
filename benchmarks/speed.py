"""Time every feature through the command line and the Python API, with peak memory.

    python benchmarks/speed.py DATA --on sample hetrec ambar extremes tenth full

DATA holds hetrec2011-lastfm-2k.zip, ambar/ratings.csv and ambar/tracks.csv. `tenth` and `full` are
generated with a fresh seed, at a tenth of Yahoo! Music's size and at all of it. `extremes` is
generated too, with a huge genre, a huge history and a huge circle of friends.

Each data set gets a new home and its own server. A short command is run three times and the best
counts. A long one runs once, on a terminal, and once more to be stopped by Ctrl-C at a random
moment. Memory is the resident size of Python and the server together.
"""

import argparse
import multiprocessing
import os
import random
import secrets
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import COMMAND, best_time, peak_memory, run, time_to_stop, watch

from tunegraph.graph.extract import extract
from tunegraph.graph.generators.yahoo_catalogue import PUBLISHED_USERS
from tunegraph.graph.server.files import remove
from tunegraph.recommender import Tunegraph

GENERATED_USERS = {"tenth": PUBLISHED_USERS // 10, "full": PUBLISHED_USERS}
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
    ) -> None:
        if work in self.options.skip:
            return
        home, seconds = self.app.home.path, 0.0
        command, api, waits = ["", ""], ["", ""], []
        if arguments:
            arguments = [*arguments, "--home", home]
            self._clear_outputs()
            with peak_memory(home, with_this_process=False) as peak:
                if long:
                    seconds, *waits = watch(arguments)
                    self.long_commands.append((work, arguments, seconds))
                else:
                    seconds = best_time(partial(run, COMMAND, *arguments))
            command = [f"{seconds:.2f} s", gibibytes(peak)]
        if call and seconds < self.options.repeat_below:
            self._clear_outputs()
            with peak_memory(home, with_this_process=True) as peak:
                seconds = best_time(call, 1 if long else 3)
            api = [f"{seconds:.3f} s", gibibytes(peak)]
        row(self.name, work, *command, *api, *(f"{wait:.1f} s" for wait in waits))

    def requests(self, users: list[str], heaviest: str) -> None:
        """Blended lists with reasons, each for another user, from a process that is under way."""
        times = [best_time(partial(self.app.recommend, user), 1) for user in users][WARM_UP:]
        median, tail = np.percentile(times, [50, 99]) * 1000
        row(self.name, "one list: median, 99th percentile", "", "", f"{median:.0f}, {tail:.0f} ms")
        self.time("one list, heaviest user", [], partial(self.app.recommend, heaviest))

    def interruptions(self) -> None:
        for work, arguments, seconds in reversed(self.long_commands):
            if NOTICEABLE_SECONDS < seconds < self.options.repeat_below and work != "db start":
                self._clear_outputs()
                self.app.start_database()
                after = random.uniform(0.1, 0.9) * seconds
                stop = time_to_stop(arguments + ["--replace"] * (work == "load"), after)
                outcome = "had ended" if stop is None else f"{stop:.2f} s"
                row(self.name, f"Ctrl-C {after:.0f} s into {work}", outcome)

    def _clear_outputs(self) -> None:
        remove(self.outputs)
        self.outputs.mkdir()


def measure_loading(bench: Bench, source: str | Path, catalog: Path | None) -> None:
    loading: list[object] = ["load", source, *(["--catalog", catalog] if catalog else [])]
    if bench.name == "hetrec":
        with new_home(bench.name, bench.options) as other:
            other.app.demo()
            other.time("load, after demo", loading, long=True)
    bench.time("db start", ["db", "start"], long=True)
    bench.time("load", loading, long=True)
    if bench.long_commands[-1][2] < bench.options.repeat_below:
        with new_home(bench.name, bench.options) as other:
            other.app.start_database()
            other.time("load", [], partial(other.app.load, source, catalog=catalog), long=True)


def measure_recommending(bench: Bench, source: str | Path) -> tuple[str, str]:
    """Returns a user, and an item that is new to the user."""
    app, time_it = bench.app, bench.time
    time_it("train", ["train"], app.train, long=True)
    users = app.query("MATCH (u:User) RETURN u.id AS id, COUNT { (u)-[:RATED]->() } AS items")
    chosen = list(np.random.default_rng().choice(users["id"], REQUESTS + WARM_UP))
    user, heaviest = chosen[0], users["id"][users["items"].idxmax()]
    best = app.recommend(user).iloc[0]
    item = f"{best['kind']}:{best['id']}"
    bench.requests(chosen, heaviest)
    time_import(bench.name)
    time_it("recommend USER", ["recommend", user], partial(app.recommend, user))
    time_it("recommend --like", ["recommend", "--like", item], partial(app.recommend, like=item))
    time_it("explain", ["explain", user, item], partial(app.explain, user, item))
    time_it("similar", ["similar", item], partial(app.similar, item))
    everyone: list[object] = ["recommend", "--all", "-o", bench.outputs / "lists.parquet"]
    if bench.name in GENERATED_USERS:
        test, labels = (Path(source, name) for name in ("testIdx2.txt", "test2_new.txt"))
        answers = bench.outputs / "answers.csv"
        answering: list[object] = ["predict", test, "--labels", labels, "-o", answers]
        predict = partial(app.predict, test, labels=labels, output=answers)
        time_it("predict", answering, predict, long=True)
        first_block = islice(app.stream_recommendations(), 1)
        time_it("recommend --all, first 1,000 users", [], partial(list, first_block), long=True)
        time_it("train als", ["train", "--method", "als"], partial(app.train, "als"), long=True)
        by_als = partial(app.recommend_all, method="als")
        time_it("recommend --all als", [*everyone, "--method", "als"], by_als, long=True)
    else:
        time_it("recommend --all", everyone, app.recommend_all, long=True)
    return user, item


def measure_exploring(bench: Bench) -> None:
    app, time_it, output = bench.app, bench.time, bench.outputs / "output"
    time_it("stats", ["stats"], app.stats)
    time_it("taxonomy", ["taxonomy"], app.taxonomy)
    count = "MATCH (u:User) RETURN count(u)"
    time_it("query", ["query", count], partial(app.query, count))
    time_it("extraction", [], partial(extract, app.database), long=True)
    evaluate = partial(app.evaluate, methods="als")
    time_it("evaluate als", ["evaluate", "--method", "als"], evaluate, long=True)
    page = output.with_suffix(".html")
    time_it("report", ["report", "-o", page], partial(app.report, page), long=True)
    time_it("export", ["export", output], partial(app.export, output), long=True)
    time_it("db backup", ["db", "backup", output], partial(app.backup, output), long=True)


def measure_extremes(bench: Bench) -> None:
    """One genre of 100,000 tracks, one user who rated them all, and one with 5,000 friends."""
    app, rng, tracks = bench.app, np.random.default_rng(), np.arange(110_000)
    genres = np.where(tracks < 100_000, 0, 1 + tracks % 50)
    catalog = pd.DataFrame({"track_id": tracks, "artist_id": tracks // 20, "genre": genres})
    users = np.r_[np.zeros(100_000, int), np.repeat(np.arange(1, 6_000), 50)]
    rated = np.r_[tracks[:100_000], (len(tracks) * rng.random(5_999 * 50) ** 4).astype(int)]
    ratings = pd.DataFrame({"user": users, "track_id": rated, "rating": 90}).drop_duplicates()
    friends = pd.DataFrame({"user": 1, "friend": np.arange(2, 5_002)})
    app.load(ratings, catalog=catalog, friends=friends, scale=100)
    app.train()
    for work, user, genre in (
        ("a genre of 100,000 tracks", "5500", "0"),
        ("a user with 100,000 ratings", "0", None),
        ("a user with 5,000 friends", "1", None),
    ):
        arguments = ["recommend", user, *(["--genre", genre] if genre else [])]
        bench.time(work, arguments, partial(app.recommend, user, genre=genre))


def source_of(name: str, data: Path, folder: Path) -> tuple[str | Path, Path | None]:
    if name in GENERATED_USERS:
        size = ["--users", GENERATED_USERS[name], "--seed", secrets.randbelow(10**6)]
        run(sys.executable, "-m", "tunegraph.graph.generators.yahoo", folder / "yahoo", *size)
        return folder / "yahoo", None
    if name == "ambar":
        return data / "ambar/ratings.csv", data / "ambar/tracks.csv"
    return (data / "hetrec2011-lastfm-2k.zip" if name == "hetrec" else name), None


@contextmanager
def new_home(name: str, options: argparse.Namespace) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder, Tunegraph(Path(folder, "home")) as app:
        try:
            yield Bench(name, app, Path(folder), options)
        finally:
            app.stop_database()


def time_import(name: str) -> None:
    """The yardstick of a short command, taken beside it since a machine's speed can drift."""
    seconds = best_time(partial(run, sys.executable, "-c", "import neo4j"))
    row(name, 'python -c "import neo4j"', f"{seconds:.2f} s")


def measure(name: str, options: argparse.Namespace) -> None:
    if name == "sample":
        with new_home(name, options) as bench:
            bench.time("demo", ["demo"], long=True)
    with new_home(name, options) as bench:
        if name == "extremes":
            measure_extremes(bench)
            return
        source, catalog = source_of(name, options.data, bench.folder)
        measure_loading(bench, source, catalog)
        pair = measure_recommending(bench, source)
        measure_exploring(bench)
        bench.time("add listen", ["add", "listen", *pair], partial(bench.app.add_listen, *pair))
        bench.interruptions()


def main() -> None:
    sets = ["sample", "hetrec", "ambar", "extremes", *GENERATED_USERS]
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--on", nargs="+", choices=sets, default=sets)
    parser.add_argument("--skip", nargs="+", default=[], metavar="WORK", help="rows to leave out")
    parser.add_argument(
        "--repeat-below",
        type=float,
        default=float("inf"),
        metavar="SECONDS",
        help="run a slower command only once: not through the API too, nor for Ctrl-C",
    )
    options = parser.parse_args()
    os.environ.pop("NEO4J_URI", None)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.

    row(*COLUMNS)
    row(*["---"] * len(COLUMNS))
    row("", "--help", f"{best_time(partial(run, COMMAND, '--help'), 5):.2f} s")
    for name in options.on:
        # A process each, so that one data set's memory does not count against the next.
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(name, options))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(process.exitcode)


if __name__ == "__main__":
    main()
