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
import secrets
import signal
import sys
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from bench import COLUMNS, REQUESTS, WARM_UP, Bench, new_home, row
from measuring import COMMAND, best_time, run

from tunegraph.graph.extract import extract
from tunegraph.graph.generators.yahoo_catalogue import PUBLISHED_USERS

GENERATED_USERS = {"tenth": PUBLISHED_USERS // 10, "full": PUBLISHED_USERS}


def measure_loading(bench: Bench, source: str | Path, catalog: Path | None) -> None:
    loading: list[object] = ["load", source, *(["--catalog", catalog] if catalog else [])]
    if bench.name == "hetrec":
        with new_home(bench.name, bench.options) as other:
            other.app.demo()
            other.time("load, after demo", loading, long=True)
    bench.time("db start", ["db", "start"], long=True, interrupt=False)
    if bench.time("load", loading, long=True) < bench.options.repeat_below:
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
    time_it("methods", ["methods"], app.methods)
    time_it("taxonomy", ["taxonomy"], app.taxonomy)
    time_it("browse", ["browse", "--no-open"], partial(app.browse, open_browser=False))
    count = "MATCH (u:User) RETURN count(u)"
    time_it("query", ["query", count], partial(app.query, count))
    time_it("extraction", [], partial(extract, app.database), long=True)
    evaluate = partial(app.evaluate, methods="als")
    time_it("evaluate als", ["evaluate", "--method", "als"], evaluate, long=True)
    page = output.with_suffix(".html")
    time_it("report", ["report", "-o", page], partial(app.report, page), long=True)
    time_it("export", ["export", output], partial(app.export, output), long=True)


def measure_history(bench: Bench) -> None:
    """A person's 20,000 plays of the data set's artists, from loading to removal."""
    app, rng, export = bench.app, np.random.default_rng(), bench.folder / "history.csv"
    artists = app.query("MATCH (a:Artist) RETURN a.name AS name LIMIT 2000")["name"]
    dates = pd.date_range("2020-01-01", periods=20_000, freq="h")
    tracks = [f"Song {number}" for number in rng.integers(12, size=len(dates))]
    plays = {"artist": rng.choice(artists, len(dates)), "track": tracks, "date": dates}
    pd.DataFrame(plays).to_csv(export, index=False)
    once = partial(bench.time, long=True, interrupt=False)
    once("load a history", ["load", export, "--user", "me"], partial(app.load, export, user="you"))
    bench.time("recommend for a history", ["recommend", "me"], partial(app.recommend, "me"))
    once("remove user", ["remove", "user", "me"], partial(app.remove_user, "you"))


def measure_changing(bench: Bench, user: str, item: str) -> None:
    app, once = bench.app, partial(bench.time, long=True, interrupt=False)
    measure_history(bench)
    bench.time("add listen", ["add", "listen", user, item], partial(app.add_listen, user, item))
    bench.time("stats, after a listen", ["stats"], app.stats)
    once("remove listen", ["remove", "listen", user, item])
    app.add_listen(user, item)
    once("remove listen", [], partial(app.remove_listen, user, item))
    first, second = (more_rows(bench, prefix) for prefix in ("first", "second"))
    adding: list[object] = ["load", first, "--add", "--scale", 100]
    once("load --add", adding, partial(app.load, second, add=True, scale=100))
    backup = bench.folder / "backup.zip"
    bench.time("db backup", ["db", "backup", backup], partial(app.backup, backup), long=True)
    restoring: list[object] = ["db", "restore", backup, "--replace", "--yes"]
    once("db restore", restoring, partial(app.restore, backup, replace=True))


def more_rows(bench: Bench, prefix: str) -> Path:
    """A table of new users, who have the listens and ratings of one user in a hundred."""
    rows = bench.app.query(
        "MATCH (u:User) WITH collect(u) AS users "
        "UNWIND range(0, size(users) - 1, 100) AS place WITH users[place] AS u "
        "MATCH (u)-[e:LISTENED|RATED]->(i) WHERE e.derived IS NULL "
        "RETURN $prefix + u.id AS user, i.id AS item, toLower(labels(i)[0]) AS kind, "
        "e.plays AS plays, e.rating AS rating",
        {"prefix": prefix},
    )
    rows.dropna(axis="columns", how="all").to_parquet(file := bench.folder / f"{prefix}.parquet")
    return file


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
        measure_changing(bench, *pair)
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
