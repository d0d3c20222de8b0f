"""From the parts' features to the odds that a user wants an item."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.recommender.blend.part import Features
from tunegraph.recommender.saved import Saved

_FEWEST_OF_A_CLASS = 150
_TREE_SHARE = 1 / 3

_RULE_OF_THUMB = {
    "ease: score": 4.0,
    "als: score": 2.0,
    "friends: share": 2.0,
    "tags and genres: taste": 1.0,
    "album: expected": 1.0,
    "artist: expected": 1.0,
    "popularity: listeners": 0.1,
}
_RULE_OF_THUMB_OFFSET = -1.0


@dataclass(frozen=True)
class Examples:
    """Labelled pairs from inner folds."""

    features: Features
    labels: Mask
    offset: float
    """The log-odds to add, to undo the sampling of the negatives."""


class Ranker(Saved, ABC):
    usual: dict[str, float]
    """Each feature that it reads, with its value for an ordinary candidate."""

    @abstractmethod
    def log_odds(self, features: Features) -> Floats:
        """Higher for a better pair."""

    def effects(self, features: Features, group_of: Callable[[str], str | None]) -> Features:
        """How far each group of parts moves the log-odds, against its features' usual values."""
        groups = {name: group_of(part_of(name)) for name in self.usual}
        named = [group for group in dict.fromkeys(groups.values()) if group]
        tiled = {name: np.tile(features[name], (len(named) + 1, 1)) for name in self.usual}
        for name, group in groups.items():
            if group:
                tiled[name][named.index(group)] = self.usual[name]
        odds = self.log_odds({name: copies.ravel() for name, copies in tiled.items()})
        odds = odds.reshape(len(named) + 1, -1)
        return dict(zip(named, odds[-1] - odds[:-1], strict=True))


def part_of(feature: str) -> str:
    return feature.partition(": ")[0]


def learn(examples: Examples, seed: int) -> Ranker:
    """The best ranker that these examples can support."""
    positives = int(examples.labels.sum())
    if min(positives, len(examples.labels) - positives) < _FEWEST_OF_A_CLASS:
        return FixedRanker(examples)
    return LearnedRanker(examples, seed)


class FixedRanker(Ranker):
    """A weighted sum, for data too small to learn from."""

    def __init__(self, examples: Examples) -> None:
        self.usual = dict.fromkeys(examples.features, 0.0)

    def log_odds(self, features: Features) -> Floats:
        terms = [_RULE_OF_THUMB.get(name, 0) * np.nan_to_num(features[name]) for name in self.usual]
        return np.asarray(sum(terms) + _RULE_OF_THUMB_OFFSET, dtype=np.float32)


class LearnedRanker(Ranker):
    """Boosted trees averaged with a small neural network, whose errors differ from theirs."""

    def __init__(self, examples: Examples, seed: int) -> None:
        from tunegraph.recommender.blend.learners import boosted_trees, network

        names = [name for name, each in examples.features.items() if not np.isnan(each).all()]
        self.usual = {name: _usual(examples.features[name][~examples.labels]) for name in names}
        self.offset = examples.offset
        table = self._table(examples.features)
        self.centre = np.nanmean(table, axis=0, dtype=np.float64).astype(np.float32)
        self.spread = np.nanstd(table, axis=0, dtype=np.float64).astype(np.float32) + 1e-6
        self.gaps: Ints = np.flatnonzero(np.isnan(table).any(axis=0))
        self.weights, self.biases = network(self._inputs(table), examples.labels, seed)
        self.trees = boosted_trees(table, examples.labels, seed)

    def log_odds(self, features: Features) -> Floats:
        table = self._table(features)
        hidden = np.maximum(self._inputs(table) @ self.weights[0] + self.biases[0], 0)
        network = (hidden @ self.weights[1] + self.biases[1])[:, 0]
        odds: Floats = (1 - _TREE_SHARE) * network + _TREE_SHARE * self.trees.predict(table)
        return odds + np.float32(self.offset)

    def _table(self, features: Features) -> Floats:
        return np.stack([features[name] for name in self.usual], axis=1, dtype=np.float32)

    def _inputs(self, table: Floats) -> Floats:
        """Standard scores with their tails drawn in, and a flag for each gap."""
        scaled = np.nan_to_num(np.arcsinh((table - self.centre) / self.spread), copy=False)
        return np.concatenate([scaled, np.isnan(table[:, self.gaps])], axis=1, dtype=np.float32)


def _usual(values: Floats) -> float:
    """The median, or no value where most have none."""
    present = values[~np.isnan(values)]
    return float(np.median(present)) if 2 * len(present) > len(values) else float("nan")
