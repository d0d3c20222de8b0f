"""Getting the model for a request: the saved one, or else a newly trained one."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from tunegraph.graph.database import Database
from tunegraph.graph.home import Home
from tunegraph.graph.marker import Marker, require_data
from tunegraph.graph.progress import log
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.live import read_histories
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.serving.store import TRAINING, Model, ModelStore

if TYPE_CHECKING:
    from tunegraph.recommender.training import Engine

# Retraining is due once the interactions have grown or shrunk by this share.
_DRIFT = 0.1


@dataclass(frozen=True)
class Models:
    """The models of the data set that a database holds now."""

    database: Database
    home: Home

    @cached_property
    def marker(self) -> Marker:
        return require_data(self.database)

    def saved(self, method: str, kind: str | None, variant: str = "") -> Model | None:
        """The model that `train` last saved for a kind, or for the usual kind."""
        keys = dict.fromkeys(model_key(method, each, variant) for each in (None, kind))
        suitable = [
            model
            for model in map(ModelStore(self.home).open, keys)
            if model and model.dataset == self.marker.dataset and kind in (None, model.scorer.kind)
        ]
        # There can be two once added data has changed the usual kind.
        return max(suitable, key=lambda model: model.revision, default=None)

    def ready(
        self,
        method: str,
        kind: str | None,
        settings: Mapping[str, object] | None = None,
        engine: "Engine | None" = None,
    ) -> Model:
        """The saved model, or else one that is trained now. Other settings get their own."""
        chosen = find_method(method).chosen(settings)
        variant = f"{zlib.crc32(json.dumps(chosen, sort_keys=True).encode()):08x}" if chosen else ""

        def look() -> Model | None:
            model = self.saved(method, kind)
            if variant and not (model and model.settings == chosen):
                return self.saved(method, kind, variant)
            return model

        if model := look():
            if model.revision != self.marker.revision:
                _tell_if_due(model, self.database, self.marker.revision)
            return model
        from tunegraph.recommender.training import Training

        with self.home.lock("models", TRAINING):
            if model := look():
                return model
            log.warning("There is no trained %s model yet, so one is trained now.", method)
            training = Training(self.database, self.home, method, kind, chosen)
            return training.run(variant=variant, engine=engine)

    def histories(self, model: Model, ids: Sequence[str]) -> Histories:
        """Many users' histories: from the model if nothing has changed since, else the graph's."""
        community = model.scorer.community
        rows = community.members.of(ids)
        unchanged = model.complete and model.revision == self.marker.revision
        if unchanged and (rows >= 0).all() and self._size == model.size:
            return community.histories[rows]
        return read_histories(self.database, ids, community)

    @cached_property
    def _size(self) -> dict[str, int]:
        # A change by hand leaves the revision as it was, and shows only here.
        return graph_size(self.database)


def model_key(method: str, kind: str | None, variant: str = "") -> str:
    return "_".join(filter(None, (method, kind, variant)))


def graph_size(database: Database) -> dict[str, int]:
    return dict(database.read("serving/size")[0])


@lru_cache(maxsize=4)
def _tell_if_due(model: Model, database: Database, revision: int) -> None:
    """Cached, so that a process looks once for each revision of the graph."""
    before, now = model.size, graph_size(database)
    drift = abs(now["interactions"] - before["interactions"]) / max(1, before["interactions"])
    if now["items"] > before["items"]:
        change = f"{now['items'] - before['items']:,} items that it cannot recommend were added"
    elif drift > _DRIFT:
        change = f"the number of listens and ratings has changed by {drift:.0%}"
    else:
        return
    scorer = model.scorer
    options = "" if model.method == "blend" else f" --method {model.method}"
    options += "" if scorer.kind == scorer.community.usual_kind else f" --kind {scorer.kind}"
    log.warning("Since the model was trained, %s. Run `tunegraph train%s`.", change, options)
