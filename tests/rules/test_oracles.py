"""Every rule against a plain oracle, on generated graphs."""

from functools import partial

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from support import oracles
from support.scoring import datasets, every_pair, fitted, replace_graph
from tunegraph.graph.home import Home
from tunegraph.graph.kinds import ITEM_KINDS
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.taxonomy import Expansion, Hierarchy, TreeFeatures

EXPANSION_WEIGHTS = (0.7, 0.25, 0.05, 0.05)

# Each entry is a method, settings that bite on a small graph, and its oracle.
CYPHER_RULES = [
    ("popular", {}, oracles.popular),
    ("friends", {}, oracles.friends),
    ("friends-of-friends", {}, oracles.friends_of_friends),
    ("friends-of-friends", {"max_distant": 1}, partial(oracles.friends_of_friends, max_distant=1)),
    ("top-tags", {"tags": 2}, partial(oracles.top_tags, tags=2)),
    ("top-tags-by-plays", {"tags": 2}, partial(oracles.top_tags, tags=2, by_plays=True)),
    (
        "friends-tags",
        {"tags": 1},
        partial(oracles.top_tags, tags=1, by_plays=True, with_friends=True),
    ),
    ("hierarchy", {}, oracles.hierarchy),
    ("hierarchy-genres", {}, partial(oracles.hierarchy, weights=(1, 1, 1))),
    (
        "hierarchy-weighted",
        {},
        partial(oracles.hierarchy, weights=(0.8, 0.45, 0.06), average=False),
    ),
    ("expansion", {}, oracles.expansion),
    ("expansion", {"max_artists": 1}, partial(oracles.expansion, max_artists=1)),
    ("expansion-weighted", {}, partial(oracles.expansion, weights=EXPANSION_WEIGHTS)),
]

PYTHON_RULES = [
    ("similar-listeners", {"threshold": 0.5}, partial(oracles.similar, threshold=0.5)),
    ("similar-friends", {}, partial(oracles.similar, threshold=0.04, friends_only=True)),
    ("similar-taggers", {}, partial(oracles.similar, threshold=0.06, items=0, tags=None)),
    ("similar-both", {"threshold": 0.4}, partial(oracles.similar, threshold=0.4, tags=None)),
    ("similar-top-tags", {"top_tags": 2}, partial(oracles.similar, threshold=0.05, tags=2)),
    ("similar-top-artists", {"top_items": 2}, partial(oracles.similar, threshold=0.04, items=2)),
]

SHAPES = {
    "ratings of every kind": datasets(),
    "ratings of tracks, which roll up": datasets(rates=["track"]),
    "plays, with tags for genres": datasets(rates=[], plays=["track", "artist"], genres=0),
}


def examples(count):
    """Seeded, and without shrinking, which would load hundreds of graphs."""
    return settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def expected(oracle, music, pairs):
    places = zip(pairs.rows, pairs.items, strict=True)
    return [oracle(music, music.users[row], music.items[item]) for row, item in places]


def check_scores(rules, music, community, kind, graph):
    for name, changes, oracle in rules:
        scorer = fitted(name, community, kind, **changes)
        pairs = every_pair(community.histories, scorer)
        np.testing.assert_allclose(
            scorer.score(community.histories, pairs, graph),
            expected(oracle, music, pairs),
            rtol=1e-5,
            err_msg=f"{name} {changes} for {kind}s",
        )


def check_parts(scorer, oracle, music, community, kind, graph):
    scorer.fit(community, kind)
    pairs = every_pair(community.histories, scorer)
    wanted = expected(oracle, music, pairs)
    for name, values in scorer.parts(community.histories, pairs, graph).items():
        np.testing.assert_allclose(
            values, [parts[name] for parts in wanted], rtol=1e-5, err_msg=f"{name} for {kind}s"
        )


@pytest.mark.parametrize("shape", SHAPES)
@examples(6)
@given(data=st.data())
def test_cypher_rules_equal_their_oracles(database, tmp_path, shape, data):
    dataset = data.draw(SHAPES[shape])
    music, community = (
        oracles.Music(dataset),
        replace_graph(database, Home.locate(tmp_path), dataset),
    )
    for kind in ITEM_KINDS:
        case = (music, community, kind, database)
        check_scores(CYPHER_RULES, *case)
        check_parts(Hierarchy(), oracles.expansion_parts, *case)
        check_parts(Expansion(), oracles.expansion_parts, *case)
        check_parts(TreeFeatures(), oracles.tree_features, *case)
        check_parts(
            TreeFeatures(max_artists=1), partial(oracles.tree_features, max_artists=1), *case
        )


@examples(20)
@given(dataset=datasets(), shared=st.integers(1, 3))
def test_python_rules_equal_their_oracles(dataset, shared):
    music, community = oracles.Music(dataset), Community.of(dataset)
    hamming = ("hamming", {"shared": shared}, partial(oracles.hamming, shared=shared))
    check_scores([*PYTHON_RULES, hamming], music, community, "track", None)


@examples(10)
@given(dataset=datasets(rates=[], plays=["artist"]))
def test_the_most_played_artists_are_compared(dataset):
    check_scores(PYTHON_RULES, oracles.Music(dataset), Community.of(dataset), "artist", None)
