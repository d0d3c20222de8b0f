"""Time `als`, its top 20 for all users and the `item-knn` fit beside the `implicit` library.

    python benchmarks/kernels.py --hetrec hetrec2011-lastfm-2k.zip

Both sides get the same matrix, settings and threads, with BLAS on one thread as `implicit`
advises. Our kernels are compiled before they are timed. Each time is the best of several runs.

fit   `implicit` runs its default 15 iterations. We run the fewest iterations that reach its loss,
      and also our default number. One function here computes every loss.
top   Both rank from the same item factors. `implicit` has its users' factors at hand, while our
      time includes solving them from the histories. Only BLAS threads its product of factors, so
      it gets the better of its times with and without BLAS threads. The check is how far the
      lists agree.
knn   Plain cosine, with as many neighbours on both sides. The check is how far the similarities
      add up to the same.
"""

import argparse
import secrets
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from implicit.nearest_neighbours import CosineRecommender
from implicit.utils import ParameterWarning
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from tunegraph.graph.dataset import Dataset
from tunegraph.graph.readers.source import read_source
from tunegraph.recommender.kernels.als import fit_implicit
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.item_knn import ItemKnn

THREADS = numba.config.NUMBA_NUM_THREADS
KIND = "artist"
LIST_LENGTH = 20
MOST_ITERATIONS = 40
# A run that has taken this long in all is not repeated.
ENOUGH_SECONDS = 6.0


def generated_dataset(seed: int, users: int) -> Dataset:
    """Users who mostly keep to four scenes, each with a few stars and a long tail."""
    random = np.random.default_rng(seed)
    scenes, per_scene = 200, 150
    lengths = np.clip(random.lognormal(4.2, 1.0, users), 5, 2_000).astype(int)
    rows = np.repeat(np.arange(users), lengths)
    favourites = (scenes * random.random((users, 4)) ** 2).astype(int)
    scene = np.where(
        random.random(len(rows)) < 0.8,
        favourites[rows, random.integers(4, size=len(rows))],
        random.integers(scenes, size=len(rows)),
    )
    fame = 1 / np.arange(1, per_scene + 1)
    items = scene * per_scene + random.choice(per_scene, len(rows), p=fame / fame.sum())
    user_ids, item_ids = (np.arange(size).astype(str) for size in (users, scenes * per_scene))
    return Dataset.from_rows(
        users=pd.DataFrame({"id": user_ids, "name": user_ids}),
        items=pd.DataFrame({"kind": KIND, "id": item_ids, "name": item_ids}),
        listens=pd.DataFrame({"user": rows, "item": items, "plays": 1}).drop_duplicates(),
    )


def loss(confidences, users, items, regularisation: float) -> float:
    """The loss of Hu, Koren and Volinsky, in float64."""
    users, items = users.astype(np.float64), items.astype(np.float64)
    total = np.sum((users.T @ users) * (items.T @ items))
    total += regularisation * (np.sum(users**2) + np.sum(items**2))
    for user, factors in enumerate(users):
        entries = slice(*confidences.indptr[user : user + 2])
        scores = items[confidences.indices[entries]] @ factors
        total += confidences.data[entries] @ (1 - scores) ** 2 - scores @ scores
    return float(total)


def timed(work: Callable[[], object], repeats: int = 5):
    """The best time of some runs, and the last result."""
    seconds = []
    while len(seconds) < repeats and sum(seconds) < ENOUGH_SECONDS:
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def report(work: str, theirs: float, ours: float, check: str) -> None:
    print(f"  {work:<44}{theirs:>9.3f}{ours:>10.3f}{theirs / ours:>7.1f}   {check}", flush=True)


def compare_fit(likes, settings: Als, seed: int) -> AlternatingLeastSquares:
    confidences = sparse.csr_matrix(likes * settings.alpha)
    factors, regularisation = settings.sized_for(likes.shape, likes.nnz)

    def theirs() -> AlternatingLeastSquares:
        model = AlternatingLeastSquares(
            factors, regularisation, iterations=15, num_threads=THREADS, random_state=seed
        )
        model.fit(confidences, show_progress=False)
        return model

    ours = partial(
        fit_implicit, confidences, factors=factors, regularisation=regularisation, seed=seed
    )
    their_seconds, model = timed(theirs)
    target = loss(confidences, model.user_factors, model.item_factors, regularisation)

    def excess(iterations: int) -> float:
        return loss(confidences, *ours(iterations=iterations), regularisation) / target - 1

    fewest = settings.iterations
    while fewest < MOST_ITERATIONS and excess(fewest) > 0:
        fewest += 1
    while fewest > 1 and excess(fewest - 1) <= 0:
        fewest -= 1
    for name, iterations in ("equal loss", fewest), ("default", settings.iterations):
        seconds, fitted = timed(partial(ours, iterations=iterations), repeats=3)
        change = loss(confidences, *fitted, regularisation) / target - 1
        work = f"fit, {factors} factors, {name} ({iterations} iterations)"
        report(work, their_seconds, seconds, f"loss {change:+.3%}")
    return model


def compare_top(community: Community, settings: Als, model: AlternatingLeastSquares) -> None:
    users = np.arange(len(community))
    known = sparse.csr_matrix(community.histories.known(community.catalog))
    known = known[:, community.catalog.span(KIND)]
    allowed = community.catalog.of_kind(KIND)

    def ours():
        # Adopting anew leaves nothing prepared by an earlier run.
        settings.adopt(community, KIND, model.item_factors, model.regularization)
        return settings.top(community.histories, LIST_LENGTH, allowed, None)

    ours()
    seconds, ranking = timed(ours)
    model.user_factors = np.nan_to_num(settings.fold_in(community.histories))
    theirs = partial(model.recommend, users, known, N=LIST_LENGTH)
    their_seconds, (lists, _) = timed(theirs)
    if THREADS > 1:
        with threadpool_limits(THREADS, "blas"):
            their_seconds = min(their_seconds, timed(theirs)[0])
    items = ranking.pairs.items - settings.span.start
    shared = (lists[ranking.pairs.rows] == items[:, None]).sum() / lists.size
    work = f"top {LIST_LENGTH}, {model.factors} factors"
    report(work, their_seconds, seconds, f"{shared:.2%} of items the same")


def compare_neighbours(community: Community, likes, neighbours: int) -> None:
    user_items = sparse.csr_matrix(likes, dtype=np.float64)
    # Their count includes the item itself.
    model = CosineRecommender(K=neighbours + 1, num_threads=THREADS)
    scorer = ItemKnn(neighbours=neighbours, shrinkage=0.0, longest_history=likes.shape[1])
    scorer.fit(community, KIND)
    seconds, _ = timed(lambda: scorer.fit(community, KIND))
    their_seconds, _ = timed(lambda: model.fit(user_items, show_progress=False))
    their_sum = model.similarity.sum() - np.count_nonzero(likes.sum(axis=0))
    change = scorer.similarities.data.sum(dtype=np.float64) / their_sum - 1
    report(f"knn, {neighbours} neighbours", their_seconds, seconds, f"similarity {change:+.3%}")


def compare(name: str, dataset: Dataset, options: argparse.Namespace) -> None:
    community = Community.of(dataset)
    likes = community.likes(community.histories, KIND)
    print(f"\n{name}: {likes.shape[0]:,} users, {likes.shape[1]:,} items, {likes.nnz:,} entries")
    print(f"  {'seconds':<44}{'implicit':>9}{'tunegraph':>10}{'ratio':>7}   check")
    for factors in 64, 128:
        settings = Als(factors, options.regularisation, options.alpha)
        compare_top(community, settings, compare_fit(likes, settings, options.seed))
    for neighbours in 20, ItemKnn.neighbours:
        compare_neighbours(community, likes, neighbours)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--hetrec", type=Path, help="the HetRec zip or folder; left out if absent")
    parser.add_argument("--users", type=int, default=56_000, help="to generate; 0 for none")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: fresh")
    parser.add_argument("--regularisation", type=float, default=50.0)
    parser.add_argument("--alpha", type=float, default=10.0)
    options = parser.parse_args()

    # Their cosine fit warns about a matrix of its own making.
    warnings.simplefilter("ignore", ParameterWarning)
    blas = {
        each.get("architecture", "?") for each in threadpool_info() if each["user_api"] == "blas"
    }
    print(
        f"seed {options.seed}, {THREADS} threads (NUMBA_NUM_THREADS), BLAS for {', '.join(blas)}, "
        f"regularisation {options.regularisation:g}, alpha {options.alpha:g}"
    )
    with threadpool_limits(1, "blas"):
        if options.hetrec:
            compare("HetRec", read_source(options.hetrec).dataset, options)
        if options.users:
            compare("Generated", generated_dataset(options.seed, options.users), options)


if __name__ == "__main__":
    main()
