"""Searching for settings on validation rows, within a time budget."""

import time
from collections.abc import Mapping
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log, step
from tunegraph.recommender.evaluation.judging import judge
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.split import Split

Space = dict[str, BaseDistribution]

_SPACES: dict[str, Space] = {
    "als": {
        "factors": CategoricalDistribution([16, 32, 64, 128, 256]),
        "regularisation": FloatDistribution(1, 500, log=True),
        "alpha": FloatDistribution(2, 60, log=True),
    },
    "ease": {
        "regularisation": FloatDistribution(2, 2_000, log=True),
        "damping": FloatDistribution(0, 0.5),
        "context": FloatDistribution(0.2, 2),
    },
    "rp3": {"alpha": FloatDistribution(0.1, 1.5), "beta": FloatDistribution(0, 0.8)},
    "als-explicit": {},
}
_BLEND_PARTS = ("als", "ease")
_RANGE = 5
"""Any other number is sought between its default divided by this, and multiplied by it."""


def tune(
    method: Method, fixed: Mapping[str, Any], split: Split, kind: str, seconds: float, seed: int
) -> dict[str, Any]:
    """The settings with the best NDCG on validation rows. Those that are `fixed` stay.

    The blend learns its own weights, so the search is over its main parts, one at a time.
    """
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    trial = Trial.for_validation(split, "top-n", kind, seed)
    if method.name != "blend":
        return _search(method, fixed, trial, seconds)
    settings = dict(fixed)
    for part in _BLEND_PARTS:
        prefix = f"{part}_"
        own = {name.removeprefix(prefix): v for name, v in fixed.items() if name.startswith(prefix)}
        best = _search(find_method(part), own, trial, seconds / len(_BLEND_PARTS))
        settings |= {prefix + name: value for name, value in best.items()}
    return settings


def _search(
    method: Method, fixed: Mapping[str, Any], trial: Trial, seconds: float
) -> dict[str, Any]:
    space = {name: each for name, each in _space(method).items() if name not in fixed}
    if not space:
        log.warning("The method %s has no setting to search for.", method.name)
        return dict(fixed)

    def quality(settings: Mapping[str, Any]) -> float:
        return float(judge(trial, {method.name: method.build(settings)})["ndcg"].iloc[0])

    study = optuna.create_study(
        direction="maximize", sampler=optuna.samplers.TPESampler(seed=trial.seed)
    )
    deadline = time.monotonic() + seconds
    with step(f"Tuning {method.name}", seconds) as advance:
        best, longest = dict(fixed), 0.0
        started = time.monotonic()
        best_quality = usual_quality = quality(best)
        while True:
            took, started = time.monotonic() - started, time.monotonic()
            advance(took)
            longest = max(longest, took)
            if started + longest > deadline:
                break
            attempt = study.ask(space)
            try:
                found = quality(settings := {**fixed, **attempt.params})
            except TunegraphError:
                study.tell(attempt, state=optuna.trial.TrialState.FAIL)
                continue
            study.tell(attempt, found)
            if found > best_quality:
                best, best_quality = settings, found
    log.info(
        "Tried %d settings of %s. NDCG on validation rows: %.4f by default, %.4f at best.",
        *(len(study.trials), method.name, usual_quality, best_quality),
    )
    return best


def _space(method: Method) -> Space:
    if method.name in _SPACES:
        return _SPACES[method.name]
    space: Space = {}
    for name, default in method.settings.items():
        if isinstance(default, bool):
            space[name] = CategoricalDistribution([False, True])
        elif isinstance(default, int) and default > 0:
            low = max(1, default // _RANGE)
            space[name] = optuna.distributions.IntDistribution(low, default * _RANGE, log=True)
        elif isinstance(default, float) and default > 0:
            space[name] = FloatDistribution(default / _RANGE, default * _RANGE, log=True)
    return space
