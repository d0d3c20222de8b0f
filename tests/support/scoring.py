"""Small graphs for the scorers: generating them, loading them, and asking about every pair."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
from hypothesis import strategies as st

from support.graphs import load
from support.shared_graph import dataset_of
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.registry import find_method


def replace_graph(database, home, dataset):
    """Put the data set in the graph, in place of any other, and return its community."""
    load(SimpleNamespace(database=database, home=home), dataset, replace=True)
    return Community.of(dataset)


def fitted(name, community, kind, **settings):
    scorer = find_method(name).build(settings)
    scorer.fit(community, kind)
    return scorer


def every_pair(users, scorer):
    items = np.arange(scorer.span.start, scorer.span.stop)
    return Pairs(np.repeat(np.arange(len(users)), len(items)), np.tile(items, len(users)))


def members(community, *ids):
    return community.histories[community.members.of(ids)]


def scores_by_id(scorer, user, graph=None):
    """One member's score for each item that has one."""
    users = members(scorer.community, user)
    pairs = every_pair(users, scorer)
    scores = scorer.score(users, pairs, graph)
    ids = scorer.community.catalog.ids[pairs.items]
    return {item: score for item, score in zip(ids, scores.tolist(), strict=True) if score == score}


def listed(scorer, user, n, graph=None, allowed=None):
    """The ids in one member's list."""
    catalog = scorer.community.catalog
    allowed = catalog.of_kind(scorer.kind) if allowed is None else allowed
    best = scorer.top(members(scorer.community, user), n, allowed, graph)
    return catalog.ids[best.pairs.items].tolist()


@st.composite
def datasets(draw, *, rates=("track", "album", "artist", "genre"), plays=(), genres=4):
    """Any link may be missing, ids repeat across kinds, and 0 is a common rating."""

    def some(options):
        return [option for option in options if draw(st.booleans())]

    def ids(count):
        return [str(number) for number in range(count)]

    users = ids(5)
    items = {"track": ids(5), "album": ids(3), "artist": ids(4), "genre": ids(genres)}
    links = []
    for kind, parent_kind, most in [
        ("track", "album", 1),
        ("track", "artist", 2),
        ("album", "artist", 2),
        *([("track", "genre", 3), ("album", "genre", 2), ("artist", "genre", 1)] if genres else []),
    ]:
        parents = st.lists(st.sampled_from(items[parent_kind]), max_size=most, unique=True)
        links += [(kind, item, parent_kind, p) for item in items[kind] for p in draw(parents)]

    def interactions(kinds, amounts):
        pairs = [(user, kind, item) for user in users for kind in kinds for item in items[kind]]
        return [(*pair, draw(st.sampled_from(amounts))) for pair in some(pairs)]

    tagged = [(kind, item) for kind in ("album", "artist") for item in items[kind]]
    taggings = st.sampled_from([(u, *i, t) for u, i, t in product(users, tagged, "abcde")])
    return dataset_of(
        users=[(user, user) for user in users],
        items=[(kind, item, item) for kind in items for item in items[kind]],
        links=links,
        ratings=interactions(rates, [0, 30, 50, 90, 100]),
        listens=[(*listen, np.nan) for listen in interactions(plays, [1, 2, 7])],
        friendships=some(combinations(users, 2)),
        taggings=draw(st.lists(taggings, min_size=10, max_size=30)),
    )
