"""Time every feature through the command line and the Python API, with peak memory.

    python benchmarks/speed.py DATA --on sample hetrec ambar extremes tenth full

DATA holds hetrec2011-lastfm-2k.zip, ambar/ratings.csv and ambar/tracks.csv. `tenth` and `full` are
generated with a fresh seed, at a tenth of Yahoo! Music's size and at all of it. `extremes` is
generated too, with a huge genre, a huge history and a huge circle of friends.

Each data set gets a new home and its own server. A short command is run three times and the best
counts. A long one runs once, and through the API too only on the small sets. Memory is the
resident size of the command and the server together.
"""

import argparse
import os
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from tunegraph.graph.extract import extract
from tunegraph.graph.generators.yahoo_catalogue import PUBLISHED_USERS
from tunegraph.recommender import Tunegraph

COMMAND = [str(Path(sys.executable).with_name("tunegraph"))]
GENERATED_USERS = {"tenth": PUBLISHED_USERS // 10, "full": PUBLISHED_USERS}
SHORT_SECONDS = 5
REQUESTS, WARM_UP = 300, 100


@contextmanager
def peak_memory(home: Path, *, with_this_process: bool) -> Iterator[list[int]]:
    """Yields a list whose one entry grows to the most memory that the home's processes held."""
    peak, done = [0], threading.Event()

    def watch() -> None:
        while True:
            total = psutil.Process().memory_info().rss if with_this_process else 0
            for process in psutil.process_iter():
                with suppress(psutil.Error):
                    if str(home) in " ".join(process.cmdline()):
                        total += process.memory_info().rss
            peak[0] = max(peak[0], total)
            if done.wait(0.5):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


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


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@dataclass
class Bench:
    name: str
    app: Tunegraph
    skipped: list[str]

    def time(
        self,
        work: str,
        arguments: list[object],
        call: Callable[[], object] | None,
        repeats: int = 3,
    ) -> None:
        if work in self.skipped:
            return
        home, command, api = self.app.home.path, "", ""
        with peak_memory(home, with_this_process=not arguments) as peak:
            if arguments:
                seconds = best_time(partial(run, *COMMAND, *arguments, "--home", home), repeats)
                command = f"{seconds:.2f} s"
            elif call:
                api = f"{best_time(call, repeats):.3f} s"
        if arguments and call and (self.name not in GENERATED_USERS or seconds < SHORT_SECONDS):
            api = f"{best_time(call, repeats):.3f} s"
        row(self.name, work, command, api, f"{peak[0] / 2**30:.1f} GiB")

    def requests(self, users: list[str], heaviest: str) -> None:
        """Blended lists with reasons, each for another user, from a process that is under way."""
        times = [best_time(partial(self.app.recommend, user), 1) for user in users][WARM_UP:]
        median, tail = np.percentile(times, [50, 99]) * 1000
        row(self.name, "one list: median, 99th percentile", "", f"{median:.0f}, {tail:.0f} ms", "")
        self.time("one list, heaviest user", [], partial(self.app.recommend, heaviest))


def measure(bench: Bench, source: object, catalog: Path | None, folder: Path) -> None:
    app, time_it = bench.app, bench.time
    time_it("db start", ["db", "start"], None, 1)
    time_it("load", ["load", source, *(["--catalog", catalog] if catalog else [])], None, 1)
    time_it("train", ["train"], app.train, 1)
    users = app.query("MATCH (u:User) RETURN u.id AS id, COUNT { (u)-[:RATED]->() } AS items")
    chosen = list(np.random.default_rng().choice(users["id"], REQUESTS + WARM_UP))
    user, heaviest = chosen[0], users["id"][users["items"].idxmax()]
    best = app.recommend(user).iloc[0]
    item = f"{best['kind']}:{best['id']}"
    bench.requests(chosen, heaviest)
    time_it("recommend USER", ["recommend", user], partial(app.recommend, user))
    time_it("recommend --like", ["recommend", "--like", item], partial(app.recommend, like=item))
    time_it("explain", ["explain", user, item], partial(app.explain, user, item))
    time_it("similar", ["similar", item], partial(app.similar, item))
    if bench.name in GENERATED_USERS:
        test, labels = (Path(str(source), name) for name in ("testIdx2.txt", "test2_new.txt"))
        time_it(
            "predict", ["predict", test, "--labels", labels, "-o", folder / "answers.csv"], None
        )
    lists = folder / "lists.parquet"
    time_it("recommend --all", ["recommend", "--all", "-o", lists], app.recommend_all, 1)
    time_it("stats", ["stats"], app.stats)
    time_it("taxonomy", ["taxonomy"], app.taxonomy)
    count = "MATCH (u:User) RETURN count(u)"
    time_it("query", ["query", count], partial(app.query, count))
    time_it("add listen", ["add", "listen", user, item], partial(app.add_listen, user, item))
    time_it("extraction", [], partial(extract, app.database), 1)
    evaluate = partial(app.evaluate, methods="als")
    time_it("evaluate als", ["evaluate", "--method", "als"], evaluate, 1)
    page = folder / "report.html"
    time_it("report", ["report", "-o", page], partial(app.report, page), 1)
    time_it("export", ["export", folder / "a"], partial(app.export, folder / "b"), 1)
    time_it("db backup", ["db", "backup", folder / "backup.zip"], None, 1)


def measure_extremes(bench: Bench) -> None:
    """One genre of 100,000 tracks, one user who rated them all, and one with 5,000 friends."""
    app, random, tracks = bench.app, np.random.default_rng(), np.arange(110_000)
    genres = np.where(tracks < 100_000, 0, 1 + tracks % 50)
    catalog = pd.DataFrame({"track_id": tracks, "artist_id": tracks // 20, "genre": genres})
    users = np.r_[np.zeros(100_000, int), np.repeat(np.arange(1, 6_000), 50)]
    rated = np.r_[tracks[:100_000], (len(tracks) * random.random(5_999 * 50) ** 4).astype(int)]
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


def source_of(name: str, data: Path, folder: Path) -> tuple[object, Path | None]:
    if name in GENERATED_USERS:
        size = ["--users", GENERATED_USERS[name], "--seed", secrets.randbelow(10**6)]
        run(sys.executable, "-m", "tunegraph.graph.generators.yahoo", folder / "yahoo", *size)
        return folder / "yahoo", None
    if name == "ambar":
        return data / "ambar/ratings.csv", data / "ambar/tracks.csv"
    return (data / "hetrec2011-lastfm-2k.zip" if name == "hetrec" else name), None


@contextmanager
def new_home(name: str, skipped: list[str]) -> Iterator[tuple[Bench, Path]]:
    with tempfile.TemporaryDirectory() as folder, Tunegraph(Path(folder, "home")) as app:
        try:
            yield Bench(name, app, skipped), Path(folder)
        finally:
            app.stop_database()


def main() -> None:
    sets = ["sample", "hetrec", "ambar", "extremes", *GENERATED_USERS]
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--on", nargs="+", choices=sets, default=sets)
    parser.add_argument("--skip", nargs="+", default=[], metavar="WORK", help="rows to leave out")
    options = parser.parse_args()
    os.environ.pop("NEO4J_URI", None)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    row("Data", "Work", "Command", "Python API", "Peak memory")
    row(*["---"] * 5)
    for work, command in {
        "--help": [*COMMAND, "--help"],
        'python -c "import neo4j"': [sys.executable, "-c", "import neo4j"],
    }.items():
        row("", work, f"{best_time(partial(run, *command), 5):.2f} s", "", "")
    for name in options.on:
        if name == "sample":
            with new_home(name, options.skip) as (bench, _):
                bench.time("demo", ["demo"], None, 1)
        with new_home(name, options.skip) as (bench, folder):
            if name == "extremes":
                measure_extremes(bench)
            else:
                measure(bench, *source_of(name, options.data, folder), folder)


if __name__ == "__main__":
    main()
