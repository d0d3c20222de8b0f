"""Small steps after scoring, each from a ranking to a ranking."""

import numpy as np

from tunegraph.graph.arrays import Ints
from tunegraph.graph.text import match_key
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.matrices.sparse import look_up
from tunegraph.recommender.serving.likeness import PANEL, likeness_in

_LEAST_LIKENESS = 0.01
_LIKENESS_POWER = 1.5
_PLACE_OFFSET = 5
_OBSCURITY_POWER = 1.2
_KNOWN_ARTIST_PENALTY = 3.0


def without_namesakes(ranking: Ranking, users: Histories, catalog: Catalog) -> Ranking:
    """Drop other spellings of the artists that a guest or a personal history already has.

    Those were matched by name, so "Blink 182" says as much of "blink-182".
    """
    artists, pairs = catalog.span("artist"), ranking.pairs
    keep = np.ones(len(pairs), dtype=bool)
    is_artist = (pairs.items >= artists.start) & (pairs.items < artists.stop)
    for row in np.flatnonzero(users.members < 0) if is_artist.any() else ():
        known = users[row : row + 1].known(catalog)[:, artists].indices
        keys = {match_key(name) for name in catalog.names[artists][known]}
        own = np.flatnonzero(pairs.rows == row)
        keep[own] = [match_key(name) not in keys for name in catalog.names[pairs.items[own]]]
    return ranking[keep]


def in_keeping(ranking: Ranking, seeds: Ints, community: Community) -> Ranking:
    """Weigh a guest's chances by each item's likeness to the nearest seed.

    Someone who likes Miles Davis probably likes The Beatles too, but did not ask for that. The more
    seeds there are, the more they describe a whole taste, and the less this weighs.
    """
    likeness = likeness_in(community, PANEL).scores(seeds, ranking.pairs.items).max(axis=0)
    weights = (likeness + _LEAST_LIKENESS) / (likeness.max(initial=0) + _LEAST_LIKENESS)
    scores = ranking.scores * weights ** (_LIKENESS_POWER / len(seeds) ** 0.5)
    return Ranking.of(ranking.pairs, scores.astype(np.float32), len(scores))


def adventurous(
    ranking: Ranking, users: Histories, community: Community, adventure: float
) -> Ranking:
    """Favour items with few listeners, by artists whom the user does not know.

    It works from places and not scores, so that the dial means the same for every method.
    """
    pairs, catalog = ranking.pairs, community.catalog
    artists = catalog.parents("artist")[pairs.items]
    is_known = ~np.isnan(look_up(users.known(catalog), pairs.rows, artists))
    fame = np.log1p(np.maximum(community.listeners[pairs.items], 1))
    penalty = _OBSCURITY_POWER * fame + _KNOWN_ARTIST_PENALTY * is_known
    merit = np.exp(-adventure * penalty) / (pairs.places() + _PLACE_OFFSET)
    reordered = Ranking.of(pairs, merit, len(pairs))
    best = reordered.scores[np.searchsorted(pairs.rows, pairs.rows)]
    return Ranking(reordered.pairs, (reordered.scores / best).astype(np.float32))


def capped(ranking: Ranking, catalog: Catalog, per_artist: int) -> Ranking:
    """Keep only each user's best few items by any one artist."""
    artists = catalog.parents("artist")[ranking.pairs.items]
    groups = Pairs(ranking.pairs.rows, artists + 1).keys
    order = np.argsort(groups, stable=True)
    place = np.empty(len(order), np.intp)
    place[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranking[(place < per_artist) | (artists < 0)]


def first(ranking: Ranking, n: int) -> Ranking:
    return ranking[ranking.pairs.places() < n]
