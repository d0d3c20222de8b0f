"""Measure the default blend beside the `implicit` library, on real data.

    python benchmarks/quality.py DATA

DATA holds hetrec2011-lastfm-2k.zip, sociallgn-heldout.tsv, ambar/ratings.csv and ambar/tracks.csv.

`implicit` runs with its defaults, and tuned: with the best of a grid on validation rows from each
row's first training split. It gets the same splits, the same candidates and the same rule that a
tagged item is known. For `pick-three` the grid also offers cosine in place of the dot product.
A row's interval is over its seeds, or over users where the split is the published one.
"""

import argparse
import itertools
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse, stats
from threadpoolctl import threadpool_limits

from tunegraph.graph.arrays import Floats
from tunegraph.recommender import Tunegraph
from tunegraph.recommender.evaluation.files import read_any_pairs
from tunegraph.recommender.evaluation.judging import judge
from tunegraph.recommender.evaluation.outcomes import MAIN_MEASURES
from tunegraph.recommender.evaluation.splits import Splitter
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.scorers.base import MatrixScorer, Task
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.split import Split

HETREC = "hetrec2011-lastfm-2k.zip"
GRID = [(32, 10, 10), (64, 20, 5), (64, 50, 20), (128, 20, 5), (128, 50, 10), (128, 100, 20)]
"""Factors, regularisation and alpha."""

ROWS: dict[str, tuple[str, Task, bool]] = {
    "sociallgn-no-tags": ("hetrec without tags", "top-n", True),
    "sociallgn": ("hetrec", "top-n", True),
    "hetrec-will-listen": ("hetrec", "will-listen", False),
    "ambar-pick-three": ("ambar", "pick-three", False),
    "ambar-top-n": ("ambar", "top-n", False),
}
"""The data, the task, and whether the split is the published one."""


@dataclass
class Implicit(MatrixScorer):
    factors: int = 100
    regularisation: float = 0.01
    alpha: float = 1.0
    cosine: bool = False

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        with threadpool_limits(1, "blas"):
            model = AlternatingLeastSquares(
                self.factors, self.regularisation, self.alpha, random_state=0
            )
            likes = sparse.csr_matrix(community.likes(community.histories, kind))
            model.fit(likes, show_progress=False)
        self.users, self.items = model.user_factors, model.item_factors
        if self.cosine:
            self.items = self.items / (np.linalg.norm(self.items, axis=1, keepdims=True) + 1e-9)

    def score_all(self, users: Histories) -> Floats:
        return self.users[users.members] @ self.items.T


def tuned_settings(trial: Trial) -> tuple[int, float, float, bool]:
    cosines = [False, True] if trial.task == "pick-three" else [False]
    grid = [(*point, cosine) for point, cosine in itertools.product(GRID, cosines)]
    table = judge(trial.validation, {str(point): Implicit(*point) for point in grid})
    return grid[int(table[MAIN_MEASURES[trial.task]].argmax())]


def measure(app: Tunegraph, task: Task, heldout: Path | None, seeds: range) -> dict[str, str]:
    whole = Split.whole(app.database, app.home)
    splitters = [Splitter(whole, task, whole.community.usual_kind, seed=seed) for seed in seeds]
    name, tables, tuned = MAIN_MEASURES[task], [], None
    for splitter in splitters[:1] if heldout else splitters:
        trial = splitter.from_table(read_any_pairs(heldout)) if heldout else splitter.at_random()
        tuned = tuned or tuned_settings(trial)
        scorers = {method: find_method(method).build() for method in ("blend", "als", "ease")}
        scorers |= {"implicit": Implicit(), "implicit, tuned": Implicit(*tuned)}
        tables.append(judge(trial, scorers).set_index("method"))
    runs = pd.concat([table[name] for table in tables], axis=1)
    margins = (tables[0]["ci_high"] - tables[0]["ci_low"]) / 2
    if len(tables) > 1:
        margins = runs.sem(axis=1) * stats.t.ppf(0.975, len(tables) - 1)
    cells = {
        method: f"{runs.loc[method].mean():.4f} ± {margins[method]:.4f}" for method in runs.index
    }
    return cells | {"tuned to": str(tuned)}


def load(app: Tunegraph, name: str, data: Path) -> None:
    if name == "ambar":
        app.load(data / "ambar/ratings.csv", catalog=data / "ambar/tracks.csv", replace=True)
    elif name == "hetrec":
        app.load(data / HETREC, replace=True)
    else:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(data / HETREC) as archive:
            archive.extractall(folder, [each for each in archive.namelist() if "tag" not in each])
            app.load(folder, replace=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--first-seed", type=int, default=11)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    with tempfile.TemporaryDirectory() as home, Tunegraph(home) as app:
        app.server = None  # A server of the user's must never be replaced.
        try:
            for data, rows in itertools.groupby(options.rows, key=lambda row: ROWS[row][0]):
                load(app, data, options.data)
                for row in rows:
                    _, task, published = ROWS[row]
                    heldout = options.data / "sociallgn-heldout.tsv" if published else None
                    cells = measure(app, task, heldout, seeds)
                    print(row, *(f"  {name:16}{cell}" for name, cell in cells.items()), sep="\n")
        finally:
            app.stop_database()


if __name__ == "__main__":
    main()
