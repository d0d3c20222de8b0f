"""From scores to yes or no, by rules that are the same for every method."""

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.evaluation.tasks import PICKS, values_at
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.base import Scorer, Task
from tunegraph.recommender.scorers.registry import find_method


def answer(
    task: Task,
    scorer: Scorer,
    threshold: float,
    users: Histories,
    pairs: Pairs,
    graph: Reader,
    *,
    unheard_is_no: bool = False,
) -> tuple[Floats, Mask]:
    """The score and the answer for each pair of `pick-three` or `will-listen`.

    An item may lie past the end of the catalogue, which stands for one that the data lacks.
    `unheard_is_no` overrules a scorer that would judge items with no listeners.
    """
    community = scorer.community
    scores = np.full(len(pairs), np.nan, np.float32)
    thresholds = np.full(len(pairs), threshold)
    listed = pairs.items < len(community.catalog)
    unseen = users.blank[pairs.rows]
    if (asked := listed & ~unseen).any():
        scores[asked] = scorer.score_for(task, users, pairs[asked], graph)
    if (asked := listed & unseen).any():
        popular = find_method("popular").build()
        popular.fit(community, scorer.kind)
        scores[asked] = popular.score(users, pairs[asked], graph)
        thresholds[asked] = popular.yes_above
    if task == "pick-three":
        return scores, best_three(pairs, scores)
    answers = np.zeros(len(pairs), dtype=bool)
    heard, open_to_doubt = settled(community, users, pairs[listed])
    if scorer.judges_unheard and not unheard_is_no:
        open_to_doubt |= ~unseen[listed]
    answers[listed] = heard | (open_to_doubt & (scores > thresholds)[listed])
    return scores, answers


def settled(community: Community, users: Histories, pairs: Pairs) -> tuple[Mask, Mask]:
    """Which pairs are yes for having been seen, and which are left for a method to decide.

    The rest are no, since nobody has heard the item.
    """
    heard = ~np.isnan(values_at(users.ratings, pairs))
    return heard, ~heard & (community.listeners[pairs.items] > 0)


def best_three(pairs: Pairs, scores: Floats) -> Mask:
    """Exactly three of each row's pairs, however little evidence there is."""
    picked = np.zeros(len(pairs), dtype=bool)
    picked[pairs.best_first(scores)[pairs.places() < PICKS]] = True
    return picked


def best_threshold(scores: Floats, labels: Mask) -> float:
    """The score above which yes is right most often. No evidence is always no."""
    scored = ~np.isnan(scores)
    levels, level = np.unique(scores[scored].astype(np.float64), return_inverse=True)
    gains = np.bincount(level, np.where(labels[scored], 1, -1))
    gain_from = np.r_[np.cumsum(gains[::-1])[::-1], 0]
    cuts = np.r_[-np.inf, (levels[:-1] + levels[1:]) / 2, levels[-1:]]
    return float(cuts[np.argmax(gain_from)])


def listable(community: Community, kind: str) -> Mask:
    """The `top-n` candidates. An item that a split leaves unheard would give its label away."""
    catalog = community.catalog
    return catalog.of_kind(kind) & (community.listeners > 0) & ~catalog.placeholders
