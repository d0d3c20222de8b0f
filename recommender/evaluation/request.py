"""An evaluation as a user asks for it, from checking its options to keeping its table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

import pandas as pd

from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.marker import Marker, require_data
from tunegraph.graph.progress import log, step
from tunegraph.recommender.evaluation.comparing import BLEND, choose_methods, compare, supported
from tunegraph.recommender.evaluation.files import Source, read_any_pairs
from tunegraph.recommender.evaluation.latest import Evaluation, save_latest
from tunegraph.recommender.evaluation.outcomes import MAIN_MEASURES
from tunegraph.recommender.evaluation.outliers import without_outliers
from tunegraph.recommender.evaluation.splits import SPLITS, Splitter
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.scorers.base import TASKS, Task
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.split import Split

_LONGEST_LIST = 10_000


@dataclass(frozen=True, eq=False)
class Request:
    """The arguments of `Tunegraph.evaluate`. Bad ones are refused before the database starts."""

    task: str
    methods: Sequence[str]
    k: int
    seed: int
    kind: str | None
    heldout: Source | None
    split: str
    settings: Mapping[str, object]
    drop_outliers: bool
    by_history: bool
    ablate: bool
    users: int | None

    def __post_init__(self) -> None:
        for name, value, choices in (("task", self.task, TASKS), ("split", self.split, SPLITS)):
            if value not in choices:
                raise TunegraphError(f"There is no {name} {value!r}. Choose {', '.join(choices)}.")
        if not 1 <= self.k <= _LONGEST_LIST:
            raise TunegraphError(f"k must be from 1 to {_LONGEST_LIST:,}, not {self.k}.")
        if self.seed < 0:
            raise TunegraphError(f"The seed must be 0 or more, not {self.seed}.")
        if self.users is not None and self.users < 1:
            raise TunegraphError(f"The number of users must be 1 or more, not {self.users}.")
        if self.heldout is not None and self.split != "random":
            raise TunegraphError("--heldout and --split both choose what to hold out. Give one.")
        chosen = [method.name for method in self._chosen()]
        if self.ablate and BLEND not in chosen:
            raise TunegraphError("--ablate takes parts out of the blend. Add --method blend.")

    def run(self, database: Database, home: Home) -> pd.DataFrame:
        pairs = None if self.heldout is None else read_any_pairs(self.heldout)
        require_data(database)
        with home.lock("write", "a change to the graph"):
            whole = Split.whole(database, home, times=self.split == "time")
            marker = require_data(database)
        trial = self._trial(without_outliers(whole) if self.drop_outliers else whole, pairs)
        methods = supported(self._chosen(), self.methods, trial.whole.community, trial.kind)
        _announce(trial, marker)
        table = compare(trial, methods, by_history=self.by_history, ablate=self.ablate)
        if require_data(database) != marker:
            log.warning(
                "The graph changed during the evaluation, which only the Cypher methods can have "
                "seen. Run it again for a fair comparison."
            )
        evaluation = Evaluation(
            table=table,
            task=trial.task,
            measure=MAIN_MEASURES[trial.task],
            k=self.k,
            kind=trial.kind,
            split=self.split if pairs is None else "file",
            source=marker.source,
            dataset=marker.dataset,
            made_up=is_made_up(marker),
        )
        save_latest(evaluation, home)
        return table

    def _chosen(self) -> list[Method]:
        return choose_methods(self.methods, self.settings)

    def _trial(self, whole: Split, pairs: pd.DataFrame | None) -> Trial:
        with step("Choosing what to hold out"):
            community = whole.community
            kind = self.kind or (None if pairs is None else pairs.attrs["kind"])
            if not kind and self.task == "will-listen":
                kind = "artist" if community.listeners[whole.catalog.span("artist")].any() else None
            task, kind = cast(Task, self.task), community.choose_kind(kind)
            splitter = Splitter(whole, task, kind, self.k, self.seed, self.users)
            return SPLITS[self.split](splitter) if pairs is None else splitter.from_table(pairs)


def is_made_up(marker: Marker) -> bool:
    return marker.is_sample or marker.source.startswith("generated")


def warn_if_made_up(marker: Marker) -> None:
    if is_made_up(marker):
        data = "the sample" if marker.is_sample else "generated data"
        log.warning(
            "These figures are from %s, whose listeners are made up. "
            "They cannot be compared with figures from real data.",
            data,
        )


def _announce(trial: Trial, marker: Marker) -> None:
    log.info(
        "%s on %ss: holding out %s pairs and asking %s of %s users, with seed %d.",
        trial.task,
        trial.kind,
        f"{len(trial.questions.hidden):,}",
        f"{len(trial.members):,}",
        f"{len(trial.whole.community):,}",
        trial.seed,
    )
    warn_if_made_up(marker)
