"""Why an item is recommended: what the graph bears out, in the order of what moved the score."""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.database import Reader
from tunegraph.graph.kinds import LABELS
from tunegraph.recommender.blend.part import Features
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.serving.leads import Lead, Leads
from tunegraph.recommender.serving.likeness import PANEL, likeness_in
from tunegraph.recommender.serving.wording import Reason, Taste, Ties

MOST_REASONS = 3

_FAMILIES = {
    "friends": ("friend",),
    "family": ("album", "artist", "taxonomy", "hierarchy", "expansion", "hamming", "tree"),
    "traits": ("tags", "top-tags"),
    "popularity": ("popular",),
}


def family_of(part: str) -> str | None:
    """The family of reasons that speaks for a part of the blend, or for a method."""
    if part == "habits":
        return None
    families = (family for family, starts in _FAMILIES.items() if part.startswith(starts))
    return next(families, "listeners")


@dataclass(frozen=True, eq=False)
class Reasoner:
    graph: Reader
    community: Community
    kind: str
    method: str
    ratings_roll_up: bool

    def reasons(self, users: Histories, pairs: Pairs, effects: Features | None) -> list[list[str]]:
        """The main reasons for each pair. With no `effects`, the method's own family leads."""
        own, blank, chosen = family_of(self.method), users.blank[pairs.rows], []
        for number, found in enumerate(self.ties(users, pairs)):
            weights = {family: float(family == own) + 1e-6 for family in found}
            if effects and not blank[number]:
                weights = {family: effects[family][number] for family in found if family in effects}
            families = sorted(weights, key=weights.__getitem__, reverse=True)
            # What counted against an item is no reason for it, unless there is no other.
            families = [family for family in families if weights[family] > 0] or families[:1]
            chosen.append([found[family].text for family in families[:MOST_REASONS]])
        return chosen

    def ties(self, users: Histories, pairs: Pairs) -> list[dict[str, Reason]]:
        """For each pair, every reason that is true of the graph, by family."""
        community, catalog = self.community, self.community.catalog
        liked, strengths = community.liked(users, None), community.strengths(users).data
        bounds = pairs.bounds(len(users))
        tastes: dict[int, Taste] = {}
        leads: list[Lead] = []
        for row in np.unique(pairs.rows).tolist():
            own = slice(liked.indptr[row], liked.indptr[row + 1])
            tastes[row] = self._taste(users, row, liked.indices[own], liked.data[own])
            finder = Leads(
                community,
                likeness_in(community, PANEL),
                liked.indices[own],
                strengths[own],
            )
            leads += finder.of(pairs.items[bounds[row] : bounds[row + 1]])
        asked = [
            {
                "number": number,
                "user": users.ids[pairs.rows[number]],
                "item": catalog.ids[pairs.items[number]],
                "heard": self._node(lead.heard),
                "alike": self._node(lead.alike),
                "trait": self._trait(lead.trait),
            }
            for number, lead in enumerate(leads)
        ]
        found: list[dict[str, Reason]] = [{} for _ in leads]
        for facts in self.graph.read(
            "serving/ties", pairs=asked, label=LABELS[self.kind], lowestLike=community.lowest_like
        ):
            number = facts["number"]
            taste, item = tastes[int(pairs.rows[number])], int(pairs.items[number])
            found[number] = Ties(catalog, taste, item, self.kind, leads[number], facts).all()
        return found

    def _taste(self, users: Histories, row: int, liked: Ints, ratings: Floats) -> Taste:
        if users.ids[row] is None:
            return Taste(liked, ratings, liked[:0], "like")
        played, only_played = (
            np.isin(liked, each.indices[each.indptr[row] : each.indptr[row + 1]])
            for each in (users.plays, users.unrated_plays)
        )
        catalog = self.community.catalog
        playable = liked < catalog.span("genre").start
        rolled_up = playable & (liked >= catalog.span("album").start) & self.ratings_roll_up
        verb = "play" if played[playable].all() else "like"
        return Taste(liked, ratings, liked[~only_played & ~rolled_up], verb)

    def _node(self, position: int) -> dict[str, str] | None:
        if position < 0:
            return None
        catalog = self.community.catalog
        kind = catalog.kinds(np.array([position]))[0]
        return {"label": LABELS[kind], "id": catalog.ids[position]}

    def _trait(self, column: int) -> dict[str, str] | None:
        catalog = self.community.catalog
        if 0 <= column < len(catalog.tag_ids):
            return {"label": "Tag", "id": catalog.tag_ids[column]}
        genre = catalog.span("genre").start + column - len(catalog.tag_ids)
        return self._node(genre if column >= 0 else -1)
