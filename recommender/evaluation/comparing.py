"""Comparing named methods on one trial."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log, step
from tunegraph.recommender.evaluation.judging import examine, train
from tunegraph.recommender.evaluation.outcomes import Result, tabulate
from tunegraph.recommender.evaluation.ratings import HeldOutRatings
from tunegraph.recommender.evaluation.splits import Splitter
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.registry import all_methods, find_method

EVERY_METHOD = "all"
BLEND = "blend"


def choose_methods(names: Sequence[str], settings: Mapping[str, object]) -> list[Method]:
    """The named methods, each with those of the settings that it has as its defaults."""
    named = [find_method(name) for name in dict.fromkeys(names) if name != EVERY_METHOD]
    methods = list(all_methods().values()) if EVERY_METHOD in names else named
    if not methods:
        raise TunegraphError("Name a method, or all. `tunegraph methods` lists them.")
    for name in settings:
        if not any(name in method.settings for method in methods):
            known = sorted({each for method in methods for each in method.settings})
            raise TunegraphError(
                f"No chosen method has the setting {name!r}. "
                f"They have {', '.join(known) or 'none'}."
            )
    return [
        replace(m, scorer=m.build({k: v for k, v in settings.items() if k in m.settings}))
        for m in methods
    ]


def supported(
    methods: Sequence[Method], names: Sequence[str], community: Community, kind: str
) -> list[Method]:
    """Those that can run on this data. One that cannot is an error if it was asked for by name."""
    left_out: dict[str, list[str]] = {}
    for method in methods:
        if method.name in names:
            method.require(community, kind)
        elif reason := method.lacks(community, kind):
            left_out.setdefault(reason, []).append(method.name)
    for reason, lacking in left_out.items():
        log.info("Left out %s: %s.", ", ".join(lacking), reason)
    return [method for method in methods if not method.lacks(community, kind)]


def compare(
    trial: Trial, methods: Sequence[Method], *, by_history: bool = False, ablate: bool = False
) -> pd.DataFrame:
    """One table, in the order of the methods."""
    # A Python method is let go before the next is trained. The others share a transaction.
    groups = [[method] for method in methods if method.runs_in == "Python"]
    groups.append([method for method in methods if method.runs_in != "Python"])
    results: list[Result] = []
    with step("Comparing methods", len(methods)) as advance:
        for group in filter(None, groups):
            results += _run(trial, group, ablate)
            advance(len(group))
        if trial.task == "pick-three":
            _add_rating_errors(trial, methods, results)
    order = {method.name: place for place, method in enumerate(methods)}
    results.sort(key=lambda result: order[(result.lacks_part_of or result).name])
    return tabulate(results, by_history=by_history)


def _run(trial: Trial, methods: Sequence[Method], ablate: bool) -> list[Result]:
    scorers = {method.name: method.build() for method in methods}
    if not (ablate and BLEND in scorers):
        return examine(trial, train(trial, scorers))
    blend: Any = scorers[BLEND]
    blend.keep_examples = True
    entrants = train(trial, scorers)
    place = list(scorers).index(BLEND)
    with step("Training the blend without each of its parts"):
        entrants += [
            replace(entrants[place], name=f"{BLEND} without {part}", scorer=scorer, seconds=0.0)
            for part, scorer in blend.ablations()
        ]
    results = examine(trial, entrants)
    for result in results[len(scorers) :]:
        result.lacks_part_of = results[place]
    return results


def _add_rating_errors(trial: Trial, methods: Sequence[Method], results: Sequence[Result]) -> None:
    """`pick-three` holds out only high ratings, so errors are measured on a random fifth."""
    predictors = [method for method in methods if method.scorer.predicts_ratings]
    if not predictors:
        return
    splitter = Splitter(trial.whole, "top-n", trial.kind, seed=trial.seed, users=len(trial.users))
    fifth = splitter.at_random()
    ratings, by_name = HeldOutRatings.of(fifth), {result.name: result for result in results}
    entrants = train(fifth, {method.name: method.build() for method in predictors})
    with fifth.training.graph() as graph:
        for entrant in entrants:
            by_name[entrant.name].rated = ratings.rated_by(entrant.scorer, graph)
