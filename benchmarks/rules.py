"""Pairs a second for each taxonomy rule, on generated data in the layout of Yahoo! Music.

    python benchmarks/rules.py --users 49204

The data goes into a temporary home with a server of its own. Times are of whole `score` calls,
after a warm-up on other users, with candidates drawn in proportion to their listeners.
"""

import argparse
import secrets
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tunegraph.graph.generators.yahoo import write_yahoo
from tunegraph.recommender import Tunegraph
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.scorers.taxonomy import TreeFeatures
from tunegraph.recommender.split import Split

COURSE_SUBSET_USERS = 49_204
RULES = ("hierarchy", "hierarchy-genres", "hierarchy-weighted", "expansion", "expansion-weighted")
CANDIDATES = (6, 300)


def draw_pairs(
    community: Community, count: int, candidates: int, random: np.random.Generator
) -> tuple[Histories, Pairs]:
    """About `count` different pairs, with up to so many tracks for each user."""
    users = community.histories[random.permutation(len(community))[: max(1, count // candidates)]]
    listeners = community.listeners[community.catalog.span("track")]
    rows = np.repeat(np.arange(len(users)), candidates)
    tracks = random.choice(len(listeners), len(rows), p=listeners / listeners.sum())
    return users, Pairs.union([Pairs(rows, tracks)])


def measure(app: Tunegraph, count: int, seed: int) -> pd.DataFrame:
    community = Split.whole(app.database, app.home).community
    random = np.random.default_rng(seed)
    scorers = {name: find_method(name).build() for name in RULES}
    rates: dict[str, dict[str, int]] = {}
    for name, scorer in (scorers | {"tree features": TreeFeatures()}).items():
        scorer.fit(community, "track")
        rates[name] = {}
        for candidates in CANDIDATES:
            scorer.score(*draw_pairs(community, count, candidates, random), app.database)
            users, pairs = draw_pairs(community, count, candidates, random)
            start = time.perf_counter()
            scorer.score(users, pairs, app.database)
            rate = len(pairs) / (time.perf_counter() - start)
            rates[name][f"{candidates} candidates a user"] = round(rate)
    return pd.DataFrame(rates).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--users", type=int, default=COURSE_SUBSET_USERS, help="size of the data")
    parser.add_argument("--pairs", type=int, default=30_000, help="pairs in each timed call")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10_000))
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, Tunegraph(Path(folder, "home")) as app:
        if app.server:
            parser.error("unset NEO4J_URI: the benchmark loads its data into a server of its own")
        write_yahoo(Path(folder, "data"), users=options.users, seed=options.seed)
        try:
            app.load(Path(folder, "data"))
            rates = measure(app, options.pairs, options.seed)
        finally:
            app.stop_database()
    print(f"Pairs a second on generated data: {options.users:,} users, seed {options.seed}")
    print(rates.to_string())


if __name__ == "__main__":
    main()
