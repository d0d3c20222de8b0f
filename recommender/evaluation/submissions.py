"""The ensemble of finished submissions, which needs their accuracies and no data."""

import os
from collections.abc import Mapping

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log
from tunegraph.recommender.evaluation.files import labels_for
from tunegraph.recommender.evaluation.sheet import Sheet
from tunegraph.recommender.scorers.ensemble import least_squares_weights, weighted_votes


def combine(
    sheet: Sheet, accuracies: Mapping[str | os.PathLike[str], float]
) -> tuple[Floats, Mask]:
    """Scores and answers, from files that each answer all of the sheet, in any order."""
    for file, accuracy in accuracies.items():
        if not 0 <= accuracy <= 1:
            raise TunegraphError(
                f"The accuracy of {file} must be from 0 to 1, such as 0.87, not {accuracy}."
            )
    votes = np.column_stack([_votes(sheet, file) for file in accuracies])
    weights = least_squares_weights(votes, np.array(list(accuracies.values())))
    for file, weight in zip(accuracies, weights, strict=True):
        log.info("Weight %+.4f: %s", weight, file)
    scores = weighted_votes(votes, weights)
    return scores, sheet.picks(scores) if sheet.task == "pick-three" else scores > 0


def _votes(sheet: Sheet, file: str | os.PathLike[str]) -> Mask:
    answers = labels_for(sheet.table, file)
    if missing := int(answers.isna().sum()):
        raise TunegraphError(
            f"{file} does not answer {missing:,} of the {len(answers):,} questions. "
            "Every submission must be for the same test file."
        )
    return answers.to_numpy(dtype=bool)
