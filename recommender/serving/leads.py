"""Where in a user's history to look for the reasons behind an item."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.serving.likeness import Likeness

# Of a longer history, only this many of the best-rated items are compared with a candidate.
_MOST_COMPARED = 300


class Lead(NamedTuple):
    """Catalogue positions, and -1 for none. The graph has yet to bear them out."""

    heard: int
    """The liked item that has most listeners in common with the item."""
    trait: int
    """The column of the descriptions that best ties the item to the user's taste."""
    alike: int
    """The liked item that has that trait most."""


@dataclass(frozen=True, eq=False)
class Leads:
    """For one user, who likes these items so strongly."""

    community: Community
    likeness: Likeness
    liked: Ints
    strengths: Floats

    def of(self, items: Ints) -> list[Lead]:
        if not len(self._favourites):
            return [Lead(-1, -1, -1)] * len(items)
        favourites, strengths = self.liked[self._favourites], self.strengths[self._favourites]
        apart = self._apart(items, favourites)
        cosines = self.likeness.by_listeners(items, favourites)
        # Listeners of an item of the same kind make the plainer reason.
        catalog = self.community.catalog
        same_kind = catalog.kinds(items)[:, None] == catalog.kinds(favourites)
        playable = favourites < catalog.span("genre").start
        heard = _best(cosines * strengths * apart * playable * (1 + same_kind), favourites)

        described = self.community.descriptions[items]
        traits, column = np.unique(described.indices, return_inverse=True)
        own = np.zeros((len(items), len(traits)), np.float32)
        own[np.repeat(np.arange(len(items)), np.diff(described.indptr)), column] = described.data
        theirs = self.community.descriptions[favourites][:, traits].toarray() * strengths[:, None]
        chosen = _best(own * np.sqrt(apart @ theirs), np.arange(len(traits)))
        if not len(traits):
            return [Lead(each, -1, -1) for each in heard.tolist()]
        alike = _best(theirs[:, chosen].T * apart * (0.1 + cosines), favourites)
        trait = np.where(chosen >= 0, traits[chosen], -1)
        return [
            Lead(*each) for each in zip(*(a.tolist() for a in (heard, trait, alike)), strict=True)
        ]

    @cached_property
    def _favourites(self) -> Ints:
        real = np.flatnonzero(~self.community.catalog.placeholders[self.liked])
        return real[np.argsort(-self.strengths[real], stable=True)[:_MOST_COMPARED]]

    def _apart(self, items: Ints, favourites: Ints) -> Floats:
        """Items by favourites: 1 where neither is the other or a part of it, and else 0."""
        apart: Mask = items[:, None] != favourites
        for level in ("album", "artist"):
            parents = self.community.catalog.parents(level)
            apart &= (parents[items, None] != favourites) & (items[:, None] != parents[favourites])
        return apart.astype(np.float32)


def _best(merits: Floats, labels: Ints) -> Ints:
    """For each row, the label of its best column, or -1 if none is above 0."""
    if not len(labels):
        return np.full(len(merits), -1)
    return np.where(merits.max(axis=1) > 0, labels[merits.argmax(axis=1)], -1)
