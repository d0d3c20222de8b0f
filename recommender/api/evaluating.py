"""Listing the methods, comparing them, and answering files of questions."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tunegraph.graph.progress import step
from tunegraph.recommender.api.base import Connected

if TYPE_CHECKING:
    import pandas as pd


class Evaluating(Connected):
    def methods(self) -> "pd.DataFrame":
        """Every method, with its summary, where it runs, its settings, and whether the loaded
        data supports it.
        """
        from tunegraph.recommender.evaluation.listing import list_methods

        has_database = self.server is not None or self.home.server.exists()
        return list_methods(self.database if has_database else None)

    @step("Evaluating")
    def evaluate(
        self,
        task: str = "top-n",
        methods: str | Sequence[str] = ("blend",),
        *,
        k: int = 20,
        seed: int = 0,
        kind: str | None = None,
        heldout: "str | os.PathLike[str] | pd.DataFrame | None" = None,
        split: str = "random",
        settings: Mapping[str, object] | None = None,
        drop_outliers: bool = False,
        by_history: bool = False,
        ablate: bool = False,
        users: int | None = None,
    ) -> "pd.DataFrame":
        """Train methods without some of the data, and measure how well they recover it.

        Each method gets a row: the main measure (`ndcg` or `accuracy`), its 95% interval from
        `ci_low` to `ci_high`, the task's other measures, `users` and `seconds`. The graph and the
        saved models stay as they are, and the table is kept for `report`.

        Args:
            task: `top-n`, `pick-three` or `will-listen`.
            methods: Names, or `all` for every method that the data supports.
            k: The length of a `top-n` list.
            kind: By default artists for `will-listen`, and otherwise the community's usual kind.
            heldout: A table of the user and item ids to hold out, in place of a `split`.
            split: `random`, `time`, `new-items` or `new-users`.
            settings: Each applies to every chosen method that has it.
            drop_outliers: Leave out users whose activity is 3 standard deviations from the mean.
            by_history: Add rows for groups of users, by how many items they have in training.
            ablate: Add a row for the blend without each part, with what that part adds.
            users: How many users to ask. By default all, or a sample of large data.
        """
        from tunegraph.recommender.evaluation.request import Request

        request = Request(
            task=task,
            methods=[methods] if isinstance(methods, str) else list(methods),
            k=k,
            seed=seed,
            kind=kind,
            heldout=heldout,
            split=split,
            settings=settings or {},
            drop_outliers=drop_outliers,
            by_history=by_history,
            ablate=ablate,
            users=users,
        )
        return request.run(self.database, self.home)

    @step("Predicting")
    def predict(
        self,
        file: "str | os.PathLike[str] | pd.DataFrame",
        *,
        method: str = "blend",
        kind: str | None = None,
        labels: "str | os.PathLike[str] | pd.DataFrame | None" = None,
        output: str | os.PathLike[str] | None = None,
        settings: Mapping[str, object] | None = None,
        submissions: Mapping[str | os.PathLike[str], float] | None = None,
    ) -> "pd.DataFrame":
        """Answer a Yahoo test file (`pick-three`) or a table of pairs (`will-listen`).

        The rows are the file's, in its order: `user`, `item`, `score` and `answer`. With labels
        there is a `label` too, and `attrs["measures"]` holds the accuracy. A tree's rules are in
        `attrs["rules"]`.

        Args:
            kind: By default tracks in a Yahoo file, else what the header names, else artists.
            labels: The right answers. The method `tree` learns from them, and its accuracy is
                then cross-validated.
            output: A file to write: a submission for a Yahoo test file, or else the table.
            submissions: Finished submissions with their accuracies from 0 to 1, which `ensemble`
                combines. No data set is needed.
        """
        from tunegraph.recommender.evaluation.prediction import Prediction

        prediction = Prediction(file, method, kind, labels, output, settings or {}, submissions)
        return prediction.run(self)
