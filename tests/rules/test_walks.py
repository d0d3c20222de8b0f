"""Lists from walks that reach far more items than one query returns."""

import numpy as np
import pytest

from support.scoring import fitted, listed, members, scores_by_id
from support.shared_graph import dataset_of, loaded
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs

TRACKS = [str(number) for number in range(1_300)]
LOVED_TWICE = TRACKS[:3]
TAGS = [f"tag {number}" for number in range(8)]
CROWD = [f"user {number}" for number in range(250)]


def wide_dataset(tracks=TRACKS):
    """One genre holds every track, and one friend has heard them all."""
    return dataset_of(
        links=[("track", track, "genre", "pop") for track in tracks],
        ratings=[
            ("me", "genre", "pop", 90),
            *[("collector", "track", track, 50) for track in tracks],
            *[("second", "track", track, 50) for track in LOVED_TWICE],
        ],
        friendships=[("me", "collector"), *[(user, "second") for user in ["me", *CROWD]]],
        taggings=[
            ("tagger", "track", track, tag) for track, tag in zip(tracks, TAGS, strict=False)
        ],
    )


COMMUNITY = Community.of(wide_dataset())
CATALOG = COMMUNITY.catalog
IN_ORDER = CATALOG.ids[CATALOG.span("track")].tolist()


@pytest.fixture(scope="module")
def graph(neo4j, tmp_path_factory):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), wide_dataset()) as app:
        yield app.database


@pytest.mark.parametrize("method", ["friends", "friends-of-friends", "popular"])
def test_ties_go_by_the_catalogues_order(graph, method):
    by_friends = sorted(IN_ORDER, key=lambda track: track not in LOVED_TWICE)
    scorer = fitted(method, COMMUNITY, "track")
    assert listed(scorer, "me", 2, graph) == by_friends[:2]
    assert listed(scorer, "me", 20, graph) == by_friends[:20]


def test_a_shortlist_breaks_ties_in_the_same_order(graph):
    assert listed(fitted("hierarchy-weighted", COMMUNITY, "track"), "me", 5, graph) == IN_ORDER[:5]


def test_a_list_may_be_longer_than_the_shortlist(graph):
    scorer = fitted("expansion", COMMUNITY, "track", shortlist=3)
    assert listed(scorer, "me", 10, graph) == IN_ORDER[:10]


def test_equally_used_tags_go_by_the_catalogues_order(graph):
    first_tags = CATALOG.tag_ids[:3].tolist()
    assert sorted(first_tags) != TAGS[:3]
    scores = scores_by_id(fitted("top-tags", COMMUNITY, "track", tags=3), "tagger", graph)
    assert set(scores) == {TRACKS[TAGS.index(tag)] for tag in first_tags}


@pytest.mark.parametrize("method", ["friends", "popular", "hierarchy-genres", "expansion"])
def test_a_narrow_filter_still_fills_the_list(graph, method):
    wanted = [track for track in IN_ORDER if track not in LOVED_TWICE][-4:]
    allowed = np.isin(CATALOG.ids, wanted)
    assert listed(fitted(method, COMMUNITY, "track"), "me", 4, graph, allowed) == wanted


def test_items_that_the_model_or_the_graph_lacks_are_passed_over(graph):
    older = Community.of(wide_dataset([*TRACKS[:10], "deleted"]))
    for method in ("friends", "popular", "expansion"):
        scorer = fitted(method, older, "track")
        assert sorted(listed(scorer, "me", 50, graph)) == TRACKS[:10]
        assert "deleted" not in scores_by_id(scorer, "me", graph)


def test_many_users_and_repeats_each_get_their_own_answer(graph):
    ids = ["me", "tagger", "me", *CROWD]
    users, scorer = members(COMMUNITY, *ids), fitted("friends", COMMUNITY, "track")
    (track,) = CATALOG.positions("track", LOVED_TWICE[:1])
    pairs = Pairs(np.repeat(np.arange(len(ids)), 2), np.full(2 * len(ids), track))
    wanted = np.repeat([2, np.nan, 2, *[1] * len(CROWD)], 2)
    np.testing.assert_array_equal(scorer.score(users, pairs, graph), wanted)

    best = scorer.top(users, 1, CATALOG.of_kind("track"), graph)
    assert best.pairs.rows.tolist() == [0, *range(2, len(ids))]
    np.testing.assert_array_equal(best.scores, [2, 2, *[1] * len(CROWD)])
