"""A prediction as a user asks for it, from reading the questions to writing the answers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import log
from tunegraph.recommender.api.base import Connected
from tunegraph.recommender.evaluation.asking import Asking, answer_after_learning, answer_all
from tunegraph.recommender.evaluation.files import Source, read_any_pairs, write_answers
from tunegraph.recommender.evaluation.judging import Entrant, fit_thresholds
from tunegraph.recommender.evaluation.request import warn_if_made_up
from tunegraph.recommender.evaluation.sheet import Sheet
from tunegraph.recommender.evaluation.submissions import combine
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.matrices.live import read_histories
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.scorers.tree import Tree
from tunegraph.recommender.serving.models import Models
from tunegraph.recommender.split import Split


@dataclass(frozen=True, eq=False)
class Prediction:
    """The arguments of `Tunegraph.predict`."""

    file: Source
    method: str
    kind: str | None
    labels: Source | None
    output: str | os.PathLike[str] | None
    settings: Mapping[str, object]
    submissions: Mapping[str | os.PathLike[str], float] | None

    def run(self, app: Connected) -> pd.DataFrame:
        untrained = find_method(self.method).build(self.settings)
        sheet = Sheet.read(self.file, self.labels, self.kind)
        if self.output is not None:
            self._check_output(Path(self.output))
        learns = self.labels is not None and isinstance(untrained, Tree)
        if self.labels is not None and not learns and not sheet.labelled.any():
            raise TunegraphError("The labels are for none of the questions. Check both files.")
        if self.submissions:
            if self.method not in ("ensemble", "blend"):
                raise TunegraphError("Only ensemble combines submissions. Use --method ensemble.")
            answers = sheet.filled_in(*combine(sheet, self.submissions), "ensemble")
        else:
            marker = require_data(app.database)
            if self.labels is not None and isinstance(untrained, Tree):
                answers = self._after_learning(app, sheet, untrained, self.labels)
            else:
                answers = self._from_saved_model(app, sheet, untrained)
            if sheet.labelled.any():
                warn_if_made_up(marker)
        if self.output is not None:
            write_answers(answers, sheet.task, Path(self.output))
        return answers

    def _from_saved_model(self, app: Connected, sheet: Sheet, untrained: Scorer) -> pd.DataFrame:
        database, home = app.database, app.home
        models = Models(database, home)
        model = models.ready(self.method, sheet.kind, self.settings)
        scorer = model.scorer
        threshold = scorer.yes_above
        if threshold is None and sheet.task == "will-listen":
            whole, entrant = Split.whole(database, home), Entrant(self.method, untrained)
            fit_thresholds(Trial.for_validation(whole, sheet.task, sheet.kind, 0), [entrant])
            threshold = entrant.threshold
            log.info("Validation rows put yes at a score above %.4g.", threshold)
        histories_of = partial(models.histories, model)
        asking = Asking(sheet, scorer.community, database, histories_of)
        scored = answer_all(asking, scorer, np.inf if threshold is None else threshold)
        return _with_rules(sheet.filled_in(*scored, self.method), scorer, sheet)

    def _after_learning(
        self, app: Connected, sheet: Sheet, tree: Tree, labels: Source
    ) -> pd.DataFrame:
        lessons = replace(sheet, table=read_any_pairs(labels))
        community = Split.whole(app.database, app.home).community
        find_method(self.method).require(community, community.choose_kind(sheet.kind))
        tree.fit(community, sheet.kind)
        histories_of = partial(read_histories, app.database, community=community)
        asking = Asking(sheet, community, app.database, histories_of)
        scored = answer_after_learning(asking, tree, lessons)
        return _with_rules(sheet.filled_in(*scored, f"{self.method}, cross-validated"), tree, sheet)

    def _check_output(self, output: Path) -> None:
        """Refuse before the work, and never write over a file that was given."""
        if output.is_dir() or not output.parent.is_dir():
            raise TunegraphError(f"Cannot write {output}. Name a file in a folder that exists.")
        for given in (self.file, self.labels, *(self.submissions or ())):
            if isinstance(given, str | os.PathLike) and Path(given).resolve() == output.resolve():
                raise TunegraphError(f"The output would replace {given}. Give it another name.")


def _with_rules(answers: pd.DataFrame, scorer: Scorer, sheet: Sheet) -> pd.DataFrame:
    if isinstance(scorer, Tree) and sheet.task in scorer.rules:
        answers.attrs["rules"] = rules = scorer.rules[sheet.task]
        for line in rules.splitlines():
            log.info("%s", line)
    return answers
