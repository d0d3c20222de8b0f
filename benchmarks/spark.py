"""Time training and every user's list with both engines, on the data that a home holds.

    python benchmarks/spark.py --home HOME --method als --method blend

The models are trained in a temporary home, so the home's own stay as they are. Both engines read
the same database, and both write their lists as Parquet from the model that Spark trained, with
histories read from the graph. Spark's start is timed once, apart from the rest. A first, untimed
run of the local engine compiles its kernels and warms the database.
"""

import argparse
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from tunegraph.recommender import Tunegraph
from tunegraph.recommender.serving.models import graph_size
from tunegraph.recommender.spark.session import spark_session
from tunegraph.recommender.spark.training import METHODS


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(app: Tunegraph, method: str, folder: Path) -> None:
    def report(job: str, local: Callable[[], object], spark: Callable[[], object]) -> None:
        here, there = seconds(local), seconds(spark)
        print(f"{method:<13}{job:<7}local {here:7.1f} s   Spark {there:7.1f} s", flush=True)

    report("train", lambda: app.train(method), lambda: app.train(method, engine="spark"))
    report(
        "lists",
        lambda: app.recommend_all(method=method).to_parquet(folder / f"{method}.parquet"),
        lambda: app.recommend_on_spark(folder / method, method=method),
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--home", help="by default the one that tunegraph uses")
    parser.add_argument("--master", default="local[*]", help="default local[*]")
    parser.add_argument("--method", action="append", choices=METHODS, help="default als")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        address = stack.enter_context(Tunegraph(arguments.home)).database.address
        folder = Path(stack.enter_context(TemporaryDirectory()))
        app = stack.enter_context(Tunegraph(folder / "home", server=address))
        interactions = graph_size(app.database)["interactions"]
        print(f"{interactions:,} interactions, {os.cpu_count()} cores, {arguments.master}")
        app.train("als")
        start = seconds(lambda: stack.enter_context(spark_session(arguments.master, address)))
        print(f"Spark started in {start:.1f} s", flush=True)
        for method in arguments.method or ["als"]:
            compare(app, method, folder)


if __name__ == "__main__":
    main()
