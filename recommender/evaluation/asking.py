"""Answering a sheet of questions with a scorer, a block of users at a time."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log, step
from tunegraph.recommender.evaluation.answers import answer, settled
from tunegraph.recommender.evaluation.files import positions_of
from tunegraph.recommender.evaluation.sheet import Sheet
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.live import guests
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import from_entries
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.scorers.tree import Tree

_USERS_A_BLOCK = 2_000
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Asking:
    """A sheet, with the data in which its ids are looked up."""

    sheet: Sheet
    community: Community
    graph: Reader
    histories_of: Callable[[Sequence[str]], Histories]
    """Gives the histories of those users whom the graph has."""

    def answered_by(self, scorers: Sequence[tuple[Scorer, float, Mask]]) -> tuple[Floats, Mask]:
        """Scores and answers for every row. Each scorer comes with its threshold and its rows."""
        scores = np.full(len(self.sheet.table), np.nan, np.float32)
        answers = np.zeros(len(scores), dtype=bool)
        strangers, loaded = 0, np.zeros(len(scores), dtype=bool)
        with step("Answering", len(scores)) as advance:
            for scorer, threshold, rows in scorers:
                for places, users, pairs in self.blocks(rows):
                    scores[places], answers[places] = answer(
                        self.sheet.task, scorer, threshold, users, pairs, self.graph
                    )
                    strangers += int(pd.isna(users.ids).sum())
                    loaded[places] = self._is_loaded(users, pairs)
                    advance(len(places))
        if seen := int((loaded & self.sheet.labelled).sum()):
            log.warning("Labelled pairs that are in the loaded data, and so no test: %d.", seen)
        if strangers:
            log.warning("Unknown users, who get the answers of popular: %d.", strangers)
        if lacking := int((self.items >= len(self.community.catalog)).sum()):
            fate = "picked last" if self.sheet.task == "pick-three" else "answered no"
            log.warning("Rows with an unknown %s, which is %s: %d.", self.sheet.kind, fate, lacking)
        return scores, answers

    @cached_property
    def items(self) -> Ints:
        catalog, kind = self.community.catalog, self.sheet.kind
        items = positions_of(self.sheet.table["item"], catalog, kind)
        if (items >= len(catalog)).all():
            raise TunegraphError(
                f"No item in the file is the id of any {kind} of this data set. "
                "Check that the file belongs to it, or name another --kind."
            )
        return items

    def blocks(self, rows: Mask) -> Iterator[tuple[Ints, Histories, Pairs]]:
        """Places in the sheet, with their users and pairs. Unknown users come as guests."""
        places = np.flatnonzero(rows)
        numbers, ids = pd.Index(self.sheet.table["user"].iloc[places]).factorize()
        for start in range(0, len(ids), _USERS_A_BLOCK):
            block = pd.Index(ids[start : start + _USERS_A_BLOCK])
            known = self.histories_of(block.tolist())
            unknown = block.difference(pd.Index(known.ids, dtype="str"))
            nothing = from_entries([], [], 1, (len(unknown), len(self.community.catalog)))
            inside = (numbers >= start) & (numbers < start + len(block))
            for users, names in ((known, known.ids), (guests(nothing, self.community), unknown)):
                row_of = pd.Index(names, dtype="str").get_indexer(block)[numbers[inside] - start]
                order = np.argsort(row_of, kind="stable")[(row_of < 0).sum() :]
                if len(theirs := places[inside][order]):
                    yield theirs, users, Pairs(row_of[order], self.items[theirs])

    def _is_loaded(self, users: Histories, pairs: Pairs) -> Mask:
        loaded: Mask = pairs.items < len(self.community.catalog)
        loaded[loaded] = settled(self.community, users, pairs[loaded])[0]
        return loaded


def answer_all(asking: Asking, scorer: Scorer, threshold: float) -> tuple[Floats, Mask]:
    return asking.answered_by([(scorer, threshold, np.ones(len(asking.items), dtype=bool))])


def answer_after_learning(asking: Asking, tree: Tree, lessons: Sheet) -> tuple[Floats, Mask]:
    """Teach a fitted tree from labels, and answer.

    A user whose labels it learned from is answered by a tree grown without that user, so that the
    accuracy on those labels is cross-validated.
    """
    task, asked = asking.sheet.task, asking.sheet.table["user"]
    places, features = _examples(replace(asking, sheet=lessons), tree)
    teachers, labels = lessons.table["user"].iloc[places], lessons.labels[places]
    if teachers.nunique() < 2:
        raise TunegraphError("The tree needs labels for two or more users of this data set.")
    tree.learn(task, features, labels)
    log.info("The tree learned from %s labelled pairs.", f"{len(labels):,}")
    folds = np.unique(lessons.users[places], return_inverse=True)[1] % _FOLDS
    scorers = [(tree, tree.yes_above, ~asked.isin(teachers).to_numpy())]
    for fold in np.unique(folds):
        if (rows := asked.isin(teachers[folds == fold]).to_numpy()).any():
            unaware = copy(tree)
            unaware.learn(task, features[folds != fold], labels[folds != fold])
            scorers.append((unaware, unaware.yes_above, rows))
    if len(scorers) > 1:
        log.info("Users with labels are answered by trees that did not learn from them.")
    return asking.answered_by(scorers)


def _examples(lessons: Asking, tree: Tree) -> tuple[Ints, Floats]:
    """The places of the rows that can teach, and their features."""
    chosen, features = [], []
    with step("Reading the features of the labelled pairs"):
        for places, users, pairs in lessons.blocks(lessons.items < len(lessons.community.catalog)):
            # A pair that the data already holds would show the tree its own label.
            heard, _ = settled(lessons.community, users, pairs)
            teaches = ~heard & pd.notna(users.ids)[pairs.rows]
            chosen.append(places[teaches])
            features.append(tree.features(users, pairs[teaches], lessons.graph))
    return np.concatenate(chosen), np.concatenate(features)
