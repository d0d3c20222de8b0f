"""Choosing a yes-or-no rule's threshold and list lengths on validation rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tunegraph.graph.progress import log, step
from tunegraph.recommender.scorers.base import Scorer, Task

if TYPE_CHECKING:
    from tunegraph.recommender.evaluation.trial import Trial
    from tunegraph.recommender.split import Split


@dataclass(eq=False)
class Tunable(Scorer):
    choices: ClassVar[dict[str, tuple[float, ...]]]
    """The values to try for each setting, in this order. One that is 0, for no limit, stays."""

    tune: bool = field(default=False, kw_only=True)
    """Whether training chooses those settings, by `will-listen` accuracy."""

    def train(self, split: "Split", kind: str, tasks: Sequence[Task], seed: int) -> None:
        if self.tune:
            from tunegraph.recommender.evaluation.trial import Trial

            trial = Trial.for_validation(split, "will-listen", kind, seed)
            for name in self.choices:
                if getattr(self, name):
                    setattr(self, name, self._best_value(name, trial))
                    log.info("Chose %s=%g on validation rows.", name, getattr(self, name))
        super().train(split, kind, tasks, seed)

    def _best_value(self, name: str, trial: "Trial") -> float:
        """The most accurate value of one setting. Its present value wins a tie."""
        from tunegraph.recommender.evaluation.answers import answer

        values: list[float] = list(dict.fromkeys([getattr(self, name), *self.choices[name]]))
        right = []
        with step(f"Choosing {name}", len(values)) as advance, trial.training.graph() as graph:
            for value in values:
                variant = replace(self, **{name: value})  # type: ignore[arg-type]
                variant.fit(trial.training.community, trial.kind)
                threshold = variant.yes_above or 0.0
                _, answers = answer(trial.task, variant, threshold, trial.users, trial.pairs, graph)
                right.append(np.count_nonzero(answers == trial.labels))
                advance(1)
        return values[int(np.argmax(right))]
