"""Fitting a method on the graph, and saving it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tunegraph.graph.database import Database
from tunegraph.graph.home import Home
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import step
from tunegraph.recommender.evaluation.outliers import without_outliers
from tunegraph.recommender.scorers.base import TASKS, Scorer
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.serving.models import graph_size, model_key
from tunegraph.recommender.serving.store import TRAINING, Model, ModelStore
from tunegraph.recommender.split import Split


@dataclass(frozen=True)
class Fitted:
    scorer: Scorer
    settings: dict[str, Any]
    complete: bool


Engine = Callable[["Training"], Fitted]


@dataclass(frozen=True)
class Training:
    database: Database
    home: Home
    method: str
    kind: str | None
    settings: Mapping[str, object] | None
    seed: int = 0
    tuning_seconds: float = 0
    drop_outliers: bool = False

    def run(self, *, variant: str = "", engine: Engine | None = None) -> Model:
        """Train and save. Until the new model is whole, the earlier one goes on serving."""
        store = ModelStore(self.home)
        with self.home.lock("models", TRAINING), step(f"Training {self.method}"):
            store.check_format(model_key(find_method(self.method).name, None, variant))
            # Taken first, so that a write before the extraction at worst looks like a later one.
            marker, size = require_data(self.database), graph_size(self.database)
            fitted = (engine or Training._fit_here)(self)
            scorer = fitted.scorer
            kind = None if scorer.kind == scorer.community.usual_kind else scorer.kind
            model = Model(
                scorer=scorer,
                method=self.method,
                settings=fitted.settings,
                dataset=marker.dataset,
                revision=marker.revision,
                size=size,
                complete=fitted.complete,
            )
            return store.save(model_key(self.method, kind, variant), model)

    def _fit_here(self) -> Fitted:
        method = find_method(self.method)
        settings = method.chosen(self.settings)
        method.build(settings)  # Bad settings fail before the graph is read.
        split = Split.whole(self.database, self.home)
        if self.drop_outliers:
            split = without_outliers(split)
        kind = split.community.choose_kind(self.kind)
        method.require(split.community, kind)
        if self.tuning_seconds:
            from tunegraph.recommender.tuning import tune

            settings = tune(method, settings, split, kind, self.tuning_seconds, self.seed)
        scorer = method.build(settings)
        scorer.train(split, kind, TASKS, self.seed)
        return Fitted(scorer, settings, complete=not self.drop_outliers)
