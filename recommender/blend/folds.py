"""Inner folds, from which the rankers get their labelled examples."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from tunegraph.graph.arrays import Ints, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.progress import step
from tunegraph.recommender.blend.evidence import Evidence
from tunegraph.recommender.blend.part import Features
from tunegraph.recommender.blend.ranker import Examples
from tunegraph.recommender.evaluation import tasks as protocol
from tunegraph.recommender.evaluation.answers import listable
from tunegraph.recommender.evaluation.trial import is_a_sample, sample_users
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.live import guests
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.base import Task
from tunegraph.recommender.split import Split

_SHARES = 5
"""A fold hides one in this many of each user's items."""
_MOST_LISTS = 8_000
"""Users times folds. More teach a ranker little, so large data gets one fold of a sample."""
_MOST_HIDDEN = 40
_NEGATIVES_KEPT = 0.25
_STRANGERS = 2
"""Random items for each user, so that the ranker has seen what no part would propose."""
_MOST_ASKED = 6
_NEGATIVES_A_POSITIVE = 2

_NEWCOMER_SHARE = 0.06
_NEWCOMER_LENGTHS = (0, 1, 1, 2, 3, 5, 10)
_LONGEST_NEWCOMER = 200

_BARRED = {
    # Its negatives are items that someone loves, so a mean rating would tell of the draw.
    "pick-three": ("popularity: rating",),
    # Histories are longer outside the folds, which would move every score against the threshold.
    "will-listen": ("popularity: listeners' items",),
}


@dataclass
class _Batch:
    """Some users of one fold, and the pairs that each task asks about them."""

    users: Histories
    asked: dict[Task, Pairs]
    positives: Pairs

    def __post_init__(self) -> None:
        self.pairs = Pairs.union(self.asked.values())
        self.features: Features = {}

    def examples(self, task: Task) -> tuple[Features, Mask]:
        asked = self.asked.get(task, Pairs.union([]))
        places = np.searchsorted(self.pairs.keys, asked.keys)
        chosen = {name: values[places] for name, values in self.features.items()}
        return chosen, np.isin(asked.keys, self.positives.keys)


@dataclass(frozen=True)
class Folds:
    split: Split
    kind: str
    tasks: Sequence[Task]
    width: int
    rng: np.random.Generator

    def examples(self, unfitted: Evidence, most: int) -> dict[Task, Examples]:
        """Fit a copy of the parts without each fold's pairs, and ask it about them."""
        members = sample_users(self._community, self.kind, _MOST_LISTS, self.rng)
        count = int(np.clip(round(_MOST_LISTS / max(1, len(members))), 1, most))
        batches: list[_Batch] = []
        with step("Learning from held-out listens", count) as advance:
            for hidden, newcomers in self._hidden(members, count):
                fold, evidence = self.split.fold(hidden), deepcopy(unfitted)
                evidence.fit(fold.community, self.kind)
                batches += self._ask(fold, evidence, hidden, newcomers)
                advance(1)
        return {task: _joined(task, batches) for task in self.tasks}

    @property
    def _community(self) -> Community:
        return self.split.community

    def _hidden(self, members: Ints, count: int) -> Iterator[tuple[Pairs, Ints]]:
        """Each fold's pairs, and the users whom it cuts down to the short history of a newcomer."""
        own = protocol.own_pairs(self._community, self.kind, members)
        places = protocol.places_by(own, self.rng.random(len(own)))
        totals = protocol.row_totals(own)
        shares = (
            places + self.rng.integers(_SHARES, size=len(self._community))[own.rows]
        ) % _SHARES
        for fold in range(count):
            drawn = self.rng.random(len(self._community)) < _NEWCOMER_SHARE
            kept = self.rng.choice(_NEWCOMER_LENGTHS, len(self._community))[own.rows]
            cut = drawn[own.rows] & (kept < totals) & (totals <= _LONGEST_NEWCOMER)
            usual = (shares == fold % _SHARES) & (places < _SHARES * _MOST_HIDDEN)
            yield own[np.where(cut, places >= kept, usual)], np.unique(own.rows[cut])

    def _ask(self, fold: Split, evidence: Evidence, hidden: Pairs, newcomers: Ints) -> list[_Batch]:
        community, members = fold.community, np.unique(hidden.rows)
        users, allowed = community.histories[members], listable(community, self.kind)
        liked = hidden[protocol.askable("top-n", self._community, self.kind, hidden)]
        asked: dict[Task, Pairs] = {
            task: self._without_give_aways(self._questions(task, hidden), community, len(members))
            for task in self.tasks
            if task != "top-n"
        }
        batches = []
        with fold.graph() as graph:
            if "top-n" in self.tasks:
                # A newcomer also stands in for a guest, who has neither friends nor tags.
                own = community.histories[newcomers]
                strangers = guests(own.ratings, community)
                strangers = replace(strangers, members=newcomers, unrated_plays=own.unrated_plays)
                positives = _among(liked, newcomers)
                listed = self._candidates(evidence, strangers, positives, allowed, graph)
                batches.append(_Batch(strangers, {"top-n": listed}, positives))
                positives = _among(liked, members)
                listed = self._candidates(evidence, users, positives, allowed, graph)
                batches.append(_Batch(users, {"top-n": listed}, positives))
            if asked:
                local = {task: _among(pairs, members) for task, pairs in asked.items()}
                batches.append(_Batch(users, local, _among(hidden, members)))
            for batch in batches:
                batch.features = evidence.features(batch.users, batch.pairs, graph)
        return batches

    def _candidates(
        self, evidence: Evidence, users: Histories, positives: Pairs, allowed: Mask, graph: Reader
    ) -> Pairs:
        """The positives among the candidates, and a sample of the negatives."""
        pairs = evidence.candidates(users, self.width, allowed, graph)
        kept = np.isin(pairs.keys, positives.keys) | (self.rng.random(len(pairs)) < _NEGATIVES_KEPT)
        rows = np.repeat(np.arange(len(users)), _STRANGERS)
        items = protocol.draw_negatives(
            "top-n", self._community, self.kind, users.members[rows], self.rng
        )
        return Pairs.union([pairs[kept], Pairs(rows, items)[(items >= 0) & allowed[items]]])

    def _questions(self, task: Task, hidden: Pairs) -> Pairs:
        """Hidden pairs that suit the task, with negatives of the task's own kind."""
        community = self._community
        suits = protocol.askable(task, community, self.kind, hidden)
        if task == "pick-three" and len(hidden):
            # Loved items can be rare, and the better half of the ratings teaches the same lesson.
            ratings = protocol.values_at(community.histories.ratings, hidden)
            better = ratings > max(float(np.median(ratings)), community.lowest_like)
            suits |= better & (community.listeners[hidden.items] >= protocol.FEWEST_LISTENERS)
        positives = hidden[suits]
        order = self.rng.random(len(positives))
        positives = positives[protocol.places_by(positives, order) < _MOST_ASKED]
        rows = np.repeat(positives.rows, _NEGATIVES_A_POSITIVE)
        items = protocol.draw_negatives(task, community, self.kind, rows, self.rng)
        return Pairs.union([positives, Pairs(rows, items)[items >= 0]])

    def _without_give_aways(self, asked: Pairs, fold: Community, users: int) -> Pairs:
        """Drop the pairs whose label follows from how the item came to have no listeners."""
        span = fold.catalog.span(self.kind)
        never_heard = self._community.listeners == 0
        orphaned = (fold.listeners == 0) & ~never_heard
        # An outer split orphans about as many items as a fold does, and those can only be
        # negatives here. Any more than that really have gone unplayed.
        from_a_split = orphaned[span].sum() / max(1, never_heard[span].sum())
        dropped = never_heard[asked.items] & (self.rng.random(len(asked)) < from_a_split)
        if is_a_sample(users, self._community):
            # With only some users held out, an orphan is almost surely the asked user's own.
            dropped |= orphaned[asked.items]
        return asked[~dropped]


def _among(pairs: Pairs, members: Ints) -> Pairs:
    """The pairs of these members, with rows that count through them."""
    theirs = pairs[np.isin(pairs.rows, members)]
    return Pairs(np.searchsorted(members, theirs.rows), theirs.items)


def _joined(task: Task, batches: list[_Batch]) -> Examples:
    tables, labelled = zip(*(batch.examples(task) for batch in batches), strict=True)
    names = [name for name in tables[0] if name not in _BARRED.get(task, ())]
    labels = np.concatenate(labelled)
    # Lists are judged against every candidate, and the other tasks against as many negatives.
    odds = _NEGATIVES_KEPT if task == "top-n" else ((~labels).sum() + 1) / (labels.sum() + 1)
    features = {name: np.concatenate([table[name] for table in tables]) for name in names}
    return Examples(features, labels, float(np.log(odds)))
