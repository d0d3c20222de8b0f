"""Which parts a blend is made of, for the data at hand."""

from dataclasses import dataclass

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS
from tunegraph.graph.progress import log
from tunegraph.recommender.blend.catalogue import Descriptions, Siblings
from tunegraph.recommender.blend.evidence import Evidence
from tunegraph.recommender.blend.listening import Factors, Habits, Neighbours, Popularity
from tunegraph.recommender.blend.part import Part, Scores
from tunegraph.recommender.blend.rules import Friendships, Taxonomy
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.scorers.ease import Ease, usual_regularisation
from tunegraph.recommender.scorers.item_knn import ItemKnn
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.scorers.taxonomy import Expansion

# Beyond these, comparing a user with every member is too slow for one request.
_MOST_MEMBERS = 20_000
_MOST_INTERACTIONS = 2_000_000


@dataclass(eq=False)
class Recipe:
    als_factors: float | None = None
    als_regularisation: float | None = None
    als_alpha: float = 10.0
    ease_regularisation: float | None = None
    ease_damping: float = 0.15
    ease_context: float = 1.0
    add: str = ""
    """Methods to take in as parts, separated by commas."""
    drop: str = ""
    """Parts to leave out, separated by commas."""

    def evidence_for(self, community: Community, kind: str) -> Evidence:
        """Unfitted parts: one for each sort of edge that the data has."""
        popularity = Popularity()
        parts = [
            *self._listening_parts(community, kind),
            *self._linked_parts(community, kind),
            *(_method_as_part(name, community, kind) for name in _names(self.add)),
            popularity,
        ]
        by_name = {part.name: part for part in parts}
        for name in _names(self.drop):
            if by_name.pop(name, None) is None:
                raise TunegraphError(
                    f"The blend has no part {name!r} here. It has {', '.join(by_name)}."
                )
        return Evidence([*by_name.values(), Habits()], popularity)

    def _listening_parts(self, community: Community, kind: str) -> list[Part]:
        fine = Als(self.als_factors, self.als_regularisation, self.als_alpha)
        ease = Ease(self.ease_regularisation, self.ease_damping, self.ease_context)
        interactions = int(community.listeners[community.catalog.span(kind)].sum())
        coarse = Als(factors=16, regularisation=min(15, interactions**0.25))
        if community.fitters:
            log.warning("Ease and neighbours need the whole matrix in one place, so are left out.")
            return [Factors(fine, coarse, share=1)]
        if len(community) > _MOST_MEMBERS or interactions > _MOST_INTERACTIONS:
            log.info("The community is large, so the blend uses item-knn for neighbours.")
            return [
                Factors(fine, coarse, share=1),
                Scores("ease", 0.5, score=ease),
                Scores("item-knn", 0.5, score=ItemKnn()),
            ]
        usual_ridge = usual_regularisation(interactions)
        views: dict[str, Scorer] = {
            "score": ease,
            "broad": Ease(5 * usual_ridge, damping=0, context=0),
            "niche": Ease(usual_ridge / 8, damping=0.4, context=0),
        }
        return [Factors(fine, coarse, share=0.5), Scores("ease", 1, **views), Neighbours()]

    def _linked_parts(self, community: Community, kind: str) -> list[Part]:
        catalog = community.catalog
        parts: list[Part] = []
        for level in ITEM_KINDS[ITEM_KINDS.index(kind) + 1 :]:
            if (catalog.parents(level)[catalog.span(kind)] >= 0).any():
                is_heard = level == "artist" and community.listeners[catalog.span(level)].any()
                parts.append(Siblings(level, Als(factors=32) if is_heard else None))
        # Genres that stand in for tags tell the ranker nothing that the tags do not.
        if parts or catalog.genres.nnz:
            parts.append(Taxonomy(Expansion()))
        if "genres" in community.has:
            parts.append(Descriptions())
        if "friendships" in community.has:
            parts.append(Friendships())
        return parts


def _names(setting: str) -> list[str]:
    return [name.strip() for name in setting.split(",") if name.strip()]


def _method_as_part(name: str, community: Community, kind: str) -> Part:
    method = find_method(name)
    method.require(community, kind)
    if type(method.scorer).train is not Scorer.train:
        raise TunegraphError(f"The method {name} learns from labels, so it cannot be a part.")
    part = Scores(name, 0.25, score=method.build())
    part.in_graph = method.runs_in != "Python"
    return part
