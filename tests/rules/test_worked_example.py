"""Every Cypher rule on one small graph, with the answers worked out here."""

from math import nan

import numpy as np
import pytest

from support.scoring import every_pair, fitted, listed, members, scores_by_id
from support.shared_graph import dataset_of, loaded
from tunegraph import cypher
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.taxonomy import Expansion, TreeFeatures

# `bare` has no album, artist or genre. `second` has no artist but that of its album.
LINKS = [
    ("track", "first", "album", "debut"),
    ("track", "first", "artist", "band"),
    ("track", "first", "genre", "rock"),
    ("track", "first", "genre", "folk"),
    ("track", "second", "album", "debut"),
    ("track", "single", "artist", "duo"),
    ("track", "single", "genre", "rock"),
    ("album", "debut", "artist", "band"),
    ("album", "sequel", "artist", "band"),
    ("album", "sequel", "genre", "jazz"),
    ("artist", "trio", "genre", "jazz"),
]
RATINGS = [
    ("ann", "track", "second", 40),
    ("ann", "album", "debut", 80),
    ("ann", "album", "sequel", 20),
    ("ann", "artist", "band", 60),
    ("ann", "artist", "duo", 0),
    ("ann", "artist", "trio", 50),
    ("ann", "genre", "rock", 100),
    ("ann", "genre", "jazz", 10),
    ("bob", "artist", "band", 0),
    ("bob", "artist", "solo", 90),
    ("cat", "artist", "solo", 70),
    ("cat", "artist", "choir", 30),
    ("dan", "artist", "far", 90),
    ("eve", "artist", "solo", 10),
]
# A chain, ann - bob - cat - dan. eve has no friends.
FRIENDSHIPS = [("ann", "bob"), ("bob", "cat"), ("cat", "dan")]
TAGGINGS = [
    ("ann", "artist", "duo", "loud"),
    ("ann", "artist", "trio", "loud"),
    ("ann", "artist", "band", "calm"),
    ("bob", "artist", "solo", "odd"),
    ("cat", "artist", "choir", "calm"),
    ("dan", "artist", "far", "loud"),
]
DATASET = dataset_of(
    items=[("track", "bare", "bare")],
    links=LINKS,
    ratings=RATINGS,
    friendships=FRIENDSHIPS,
    taggings=TAGGINGS,
)
COMMUNITY = Community.of(DATASET)


@pytest.fixture(scope="module")
def graph(neo4j, tmp_path_factory):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), DATASET) as app:
        yield app.database


def parts_of(scorer, track, graph):
    scorer.fit(COMMUNITY, "track")
    users = members(COMMUNITY, "ann")
    pairs = every_pair(users, scorer)
    pairs = pairs[COMMUNITY.catalog.ids[pairs.items] == track]
    return {name: float(part[0]) for name, part in scorer.parts(users, pairs, graph).items()}


@pytest.mark.parametrize(
    ("method", "first", "second", "single"),
    [
        ("hierarchy", (80 + 60) / 2, (80 + 60) / 2, 0),
        ("hierarchy-genres", (80 + 60 + 100 + 0) / 4, (80 + 60) / 2, (0 + 0 + 100) / 3),
        ("hierarchy-weighted", 64 + 27 + 6, 64 + 27, 6),
        # The band's genres are rock, folk and jazz, which it shares with the duo and the trio.
        ("expansion", 80 + 40 + 55 + 25, 80 + 40 + 55 + 25, 0 + 0 + 100 + 60),
        ("expansion-weighted", 56 + 10 + 2.75 + 1.25, 56 + 10 + 2.75 + 1.25, 5 + 3),
    ],
)
def test_taxonomy_scores(graph, method, first, second, single):
    scores = scores_by_id(fitted(method, COMMUNITY, "track"), "ann", graph)
    assert scores == pytest.approx({"first": first, "second": second, "single": single, "bare": 0})


def test_a_rating_of_zero_is_told_from_none(graph):
    assert parts_of(Expansion(), "single", graph) == pytest.approx(
        {
            "album": nan,
            "artist": 0,
            "genres": 100,
            "similar_albums": 0,
            "similar_genres": 100,
            "similar_artists": 60,
        },
        nan_ok=True,
    )


def test_the_trees_features(graph):
    album_tracks, artist_albums = [40, 40, 40, 1], [20, 20, 20, 1]
    genre_artists, genres = [0, 60, 30, 2], [100, 100, 100, 1]
    first = list(parts_of(TreeFeatures(), "first", graph).values())
    assert first == [*album_tracks, *artist_albums, *genre_artists, *genres, 80, 60]
    bare = list(parts_of(TreeFeatures(), "bare", graph).values())
    np.testing.assert_array_equal(bare, [nan, nan, nan, 0] * 4 + [nan, nan])


@pytest.mark.parametrize(
    ("method", "settings", "scores"),
    [
        ("popular", {}, {"solo": 3, "band": 2, "duo": 1, "trio": 1, "choir": 1, "far": 1}),
        ("friends", {}, {"band": 1, "solo": 1}),
        ("friends-of-friends", {}, {"band": 1, "solo": 1.1, "choir": 0.1}),
        ("top-tags", {}, {"duo": 1, "trio": 1, "far": 1, "band": 1, "choir": 1}),
        # ann used loud twice, but calm is on an artist worth 60, and loud on 0 + 50.
        ("top-tags", {"tags": 1}, {"duo": 1, "trio": 1, "far": 1}),
        ("top-tags-by-plays", {"tags": 1}, {"band": 1, "choir": 1}),
        ("friends-tags", {"tags": 1}, {"band": 1, "choir": 1, "solo": 1}),
    ],
)
def test_social_and_tag_scores(graph, method, settings, scores):
    scorer = fitted(method, COMMUNITY, "artist", **settings)
    assert scores_by_id(scorer, "ann", graph) == pytest.approx(scores)


@pytest.mark.parametrize("method", ["friends", "friends-of-friends", "top-tags", "friends-tags"])
def test_a_user_with_no_friends_or_tags_has_no_evidence(graph, method):
    scorer = fitted(method, COMMUNITY, "artist")
    assert scores_by_id(scorer, "eve", graph) == {}
    assert listed(scorer, "eve", 5, graph) == []


@pytest.mark.parametrize(("top_items", "yes"), [(1, ["solo"]), (2, ["band", "solo"])])
def test_popular_says_yes_to_the_head_of_the_chart(graph, top_items, yes):
    popular = fitted("popular", COMMUNITY, "artist", top_items=top_items)
    scores = scores_by_id(popular, "dan", graph)
    assert sorted(item for item in scores if scores[item] > popular.yes_above) == yes


def test_hierarchy_als_predicts_only_what_is_unrated(graph):
    scorer = fitted("hierarchy-als", COMMUNITY, "track", regularisation=1)
    assert scores_by_id(scorer, "ann", graph) == {"first": 70, "second": 70, "single": 0, "bare": 0}

    scorer.predicted.fit(COMMUNITY, "album")
    debut = scores_by_id(scorer.predicted, "bob")["debut"]
    assert debut > 0
    assert scores_by_id(scorer, "bob", graph)["first"] == pytest.approx((debut + 0) / 2)


@pytest.mark.parametrize("name", cypher.names("rules"))
def test_each_file_runs_as_it_is_with_the_parameters_in_its_header(graph, name):
    with graph.session() as session:
        parameters = session.run(f"RETURN {cypher.example_parameters(name)}").single()[0]
        label = parameters["label"]
        items = ["first"] if label == "Track" else ["solo"]
        # The header's ids are those of other data, so the answer needs this graph's.
        session.run(cypher.text(name), parameters).consume()
        ours = {"items": items, "requests": [{"user": "bob", "items": items}]}
        (row,) = session.run(cypher.text(name), parameters | ours)
    assert row["items"] == items
    assert len(row["score"]) == 1
