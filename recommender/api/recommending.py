"""Training and recommending."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import check_kind
from tunegraph.recommender.api.base import Connected

if TYPE_CHECKING:
    import pandas as pd

    from tunegraph.recommender.serving.models import Models
    from tunegraph.recommender.serving.service import Service
    from tunegraph.recommender.training import Engine

Settings = Mapping[str, object] | None


class Recommending(Connected):
    """A method with no saved model is trained when it is first asked for."""

    def train(
        self,
        method: str = "blend",
        *,
        kind: str | None = None,
        settings: Settings = None,
        seed: int = 0,
        tune: bool = False,
        budget: float = 300,
        drop_outliers: bool = False,
        write_neighbours: bool = False,
        engine: str = "local",
        master: str | None = None,
    ) -> "pd.DataFrame":
        """Fit a method for one `kind` of item and save it. One row says what was trained.

        `tune` first spends `budget` seconds searching for the settings that are not given.
        `drop_outliers` leaves out users who are more than 3 standard deviations from the mean.
        `write_neighbours` writes each item's ten nearest into the graph, as `SIMILAR_TO`.
        With the `engine` "spark", the work runs in the active Spark session, or else in a new
        one on `master`, by default `local[*]`.
        """
        import pandas as pd

        from tunegraph.recommender.serving import written
        from tunegraph.recommender.training import Training

        fit = _engine(engine, master)
        if tune and not budget > 0:
            raise TunegraphError("The budget must be a number of seconds above 0.")
        check_kind(kind)
        started = time.perf_counter()
        self._models()
        training = Training(
            self.database,
            self.home,
            method,
            kind,
            settings,
            seed=seed,
            tuning_seconds=budget if tune else 0,
            drop_outliers=drop_outliers,
        )
        model = training.run(engine=fit)
        if write_neighbours:
            written.write_neighbours(self.database, self.home, model.scorer)
        scorer = model.scorer
        summary = {
            "method": method,
            "kind": scorer.kind,
            "users": len(scorer.community),
            "items": scorer.span.stop - scorer.span.start,
            "settings": json.dumps(model.settings) if model.settings else "default",
            "seconds": round(time.perf_counter() - started, 1),
        }
        return pd.DataFrame([summary])

    def recommend(
        self,
        user: str | None = None,
        *,
        like: Sequence[str] | str = (),
        n: int = 10,
        method: str = "blend",
        kind: str | None = None,
        genre: str | None = None,
        tag: str | None = None,
        exclude: Sequence[str] | str = (),
        per_artist: int | None = None,
        adventure: float = 0.0,
        settings: Settings = None,
        reasons: bool = True,
        write: bool = False,
    ) -> "pd.DataFrame":
        """The `n` best new items for a user, or for a guest who likes the items in `like`.

        The columns are `user`, `rank`, `kind`, `id`, `name`, `score` and `reasons`, and `artist`
        for albums and tracks. `kind` is by default the finest that the community listens to.
        `genre`, `tag` and `exclude` filter, `per_artist` caps, and `adventure`, from 0 to 1,
        favours little-known items. `write` puts the list into the graph, as `RECOMMENDED`.
        """
        from tunegraph.graph.lookup import find_item, find_user
        from tunegraph.recommender.serving.options import ListOptions

        if (user is None) == (not like):
            raise TunegraphError("Name a user, or else some items that a guest likes.")
        if like and write:
            raise TunegraphError("A guest has no node, so the list cannot be written to the graph.")
        options = ListOptions(n, genre, tag, _several(exclude), per_artist, adventure)
        models = self._models()
        if user is None:
            likes = [find_item(self.database, name) for name in _several(like)]
            service = self._service(models, method, kind, settings)
            return service.for_guest(likes, options, reasons)
        if not self.home.models.exists():
            find_user(self.database, str(user))  # A slip should not cost a training run.
        service = self._service(models, method, kind, settings)
        return service.for_user(str(user), options, reasons, write)

    def stream_recommendations(
        self,
        *,
        n: int = 10,
        method: str = "blend",
        kind: str | None = None,
        genre: str | None = None,
        tag: str | None = None,
        exclude: Sequence[str] | str = (),
        per_artist: int | None = None,
        adventure: float = 0.0,
        settings: Settings = None,
        reasons: bool = False,
        write: bool = False,
    ) -> Iterator["pd.DataFrame"]:
        """`recommend` for every user, a block of users at a time."""
        from tunegraph.recommender.serving.options import ListOptions

        options = ListOptions(n, genre, tag, _several(exclude), per_artist, adventure)
        service = self._service(self._models(), method, kind, settings)
        return service.for_everyone(options, reasons, write)

    def recommend_all(self, **options: Any) -> "pd.DataFrame":
        """The blocks of `stream_recommendations`, which takes the same options, as one table."""
        import pandas as pd

        return pd.concat(self.stream_recommendations(**options), ignore_index=True)

    def recommend_on_spark(
        self,
        output: str | os.PathLike[str],
        *,
        master: str | None = None,
        n: int = 10,
        method: str = "blend",
        kind: str | None = None,
    ) -> "pd.DataFrame":
        """Write the rows of `recommend_all` as Parquet, into a new folder or a URL of Spark's.

        The work runs in the active Spark session, or else in a new one on `master`, by default
        `local[*]`. One row says what was written.
        """
        import pandas as pd

        from tunegraph.recommender.serving.options import ListOptions
        from tunegraph.recommender.spark.scoring import write_lists

        check_kind(kind)
        options, output = ListOptions(n), os.fspath(output)
        users = write_lists(self._models(), method, kind, options, output, master)
        return pd.DataFrame([{"method": method, "users": users, "output": output}])

    def explain(self, user: str, item: str, *, kind: str | None = None) -> "pd.DataFrame":
        """Why the blend scores an item as it does for a user: one row, and one for each `part`.

        A part has its own `score`, its `effect` on the blend's log-odds, and the `reasons` and
        `paths` that the graph bears out. `kind` tells apart items with one name.
        """
        from tunegraph.graph.lookup import find_item, find_user

        models = self._models()
        found = find_item(self.database, str(item), check_kind(kind))
        user = find_user(self.database, str(user))
        return self._service(models, "blend", found.kind, None).explain(user, found)

    def similar(self, item: str, *, n: int = 10, kind: str | None = None) -> "pd.DataFrame":
        """The items of the same kind that share most listeners, tags and genres with an item.

        `kind` tells apart items with one name.
        """
        from tunegraph.graph.lookup import find_item
        from tunegraph.recommender.serving.guests import position_of
        from tunegraph.recommender.serving.options import ListOptions
        from tunegraph.recommender.serving.similar import similar_items

        n, models = ListOptions(n).n, self._models()
        found = find_item(self.database, str(item), check_kind(kind))
        # Any model holds the community, and this one takes no training beyond reading the graph.
        method = "blend" if models.saved("blend", None) else "popular"
        community = models.ready(method, None).scorer.community
        position = position_of(found, community.catalog)
        return similar_items(self.database, community, position, found.kind, n)

    def _models(self) -> "Models":
        from tunegraph.recommender.serving.models import Models

        models = Models(self.database, self.home)
        if models.marker.is_sample and self._announced != models.marker.dataset:
            self._announce(models.marker)
        return models

    def _service(
        self, models: "Models", method: str, kind: str | None, settings: Settings
    ) -> "Service":
        from tunegraph.recommender.serving.service import Service

        check_kind(kind)
        return Service(models, models.ready(method, kind, settings))


def _engine(name: str, master: str | None) -> "Engine | None":
    if name == "spark":
        from tunegraph.recommender.spark.training import fit_on_spark

        return partial(fit_on_spark, master=master)
    if name != "local":
        raise TunegraphError(f"The engine must be local or spark, not {name!r}.")
    if master is not None:
        raise TunegraphError("A master needs the engine spark.")
    return None


def _several(names: Sequence[str] | str) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]
