"""Every bundled analysis, the taxonomy and neighbourhoods, on a graph small enough to check."""

import pytest

from support.shared_graph import dataset_of, invoke, loaded
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.explore.query_sources import analysis_names

GENRES = {
    "Ash": ["rock", "metal"],
    "Birch": ["rock", "metal"],
    "Cedar": ["rock", "jazz"],
    "Dahlia": ["jazz"],
    "Elm": ["jazz"],
    "Fern": [],
}
RATINGS = {
    "1": {"Ash": 100, "Birch": 80, "Cedar": 60, "Fern": 50},
    "2": {"Ash": 0, "Birch": 60, "Fern": 50},
    "3": {"Dahlia": 90, "Elm": 100, "Fern": 50},
    "4": {"Dahlia": 70, "Elm": 90, "Ash": 50},
}
IN_2020, IN_2021 = 1_590_000_000, 1_620_000_000

# For each analysis, the parameters to give and the rows to expect.
ANSWERS = {
    "also-heard": ({"limit": 2}, [("Ash", "Birch", 2, 0.816), ("Ash", "Fern", 2, 0.667)]),
    "best-connected": ({"limit": 1}, [("1", 1, 1)]),
    # Users 1 and 2 lean to rock and 3 and 4 to jazz. Only Ash and Fern are known on both sides.
    "bridges": ({}, [("Ash", "jazz", 0.5, "rock", 1.0), ("Fern", "jazz", 0.5, "rock", 1.0)]),
    "connection": ({"artist": "birch", "other_artist": "elm"}, [(4,)]),
    "discoveries-by-year": ({}, [(2020, 2, "Ash"), (2021, 1, "Elm")]),
    "divisive-artists": ({"min_listeners": 2, "limit": 1}, [("Ash", 3, 50.0, 40.8)]),
    # Friends overlap by 3/4 and 2/4, and strangers by 1/6 and 1/5.
    "friends-share-taste": ({}, [("friends", 2, 2.5, 0.625), ("strangers", 2, 1.0, 0.1833)]),
    "genres-together": (
        {"min_artists": 1},
        [("metal", "rock", 2, 0.667), ("jazz", "rock", 1, 0.2)],
    ),
    "hidden-gems": ({"min_listeners": 2}, [("Elm", 2, 95), ("Dahlia", 2, 80), ("Birch", 2, 70)]),
    "long-tail": (
        {},
        [
            *[(1, 1, 3, 3, 0.231), (2, 1, 3, 3, 0.231), (4, 1, 2, 2, 0.154)],
            *[(6, 1, 2, 2, 0.154), (7, 1, 2, 2, 0.154), (9, 1, 1, 1, 0.077)],
        ],
    ),
    "similar-users": ({"user": "3", "limit": 2}, [("3", "4", 2, 0.5, True), ("3", "2", 1, 0.2)]),
    "taxonomy-gaps": (
        {},
        [
            ("artists with no albums or tracks", 5, "Fern"),
            ("tracks with no genre", 3, "Bud"),
            ("tracks with no album", 2, "Loose"),
            ("albums with no genre", 1, "Roots"),
            ("artists with no genre", 1, "Fern"),
            ("tracks with no artist", 1, "Stray"),
        ],
    ),
    "top-artists": ({"limit": 2}, [("Ash", 3, 12, 50.0), ("Fern", 3, 0, 50.0)]),
    "top-genres": ({}, [("rock", 3, 6, "Ash"), ("jazz", 3, 5, "Dahlia"), ("metal", 2, 5, "Ash")]),
    "top-tags": ({}, [("loud", 2, 3, 2), ("calm", 1, 1, 1)]),
    "user-genres": ({"limit": 2}, [("1", "rock", 3, 0.75, 80, "Ash"), ("1", "metal", 2, 0.5, 90)]),
}


@pytest.fixture(scope="module")
def app(neo4j, tmp_path_factory):
    dataset = dataset_of(
        links=[
            *(("artist", a, "genre", genre) for a, genres in GENRES.items() for genre in genres),
            ("album", "Roots", "artist", "Ash"),
            ("track", "Bud", "album", "Roots"),
            ("track", "Leaf", "album", "Roots"),
            ("track", "Leaf", "artist", "Ash"),
            ("track", "Loose", "artist", "Ash"),
            ("track", "Stray", "genre", "metal"),
        ],
        ratings=[(u, "artist", *rated) for u, row in RATINGS.items() for rated in row.items()],
        listens=[
            ("1", "artist", "Ash", 10, IN_2020),
            ("2", "artist", "Ash", 2, IN_2020),
            ("3", "artist", "Elm", 7, IN_2021),
        ],
        friendships=[("1", "2"), ("3", "4")],
        taggings=[
            ("1", "artist", "Ash", "loud"),
            ("1", "artist", "Birch", "loud"),
            ("2", "artist", "Ash", "loud"),
            ("3", "artist", "Elm", "calm"),
        ],
    )
    with loaded(neo4j, tmp_path_factory.mktemp("home"), dataset) as app:
        yield app


@pytest.mark.parametrize("name", analysis_names())
def test_analysis_gives_the_worked_answer(app, name):
    parameters, expected = ANSWERS[name]
    rows = app.query(name, parameters).itertuples(index=False)
    assert [row[: len(want)] for row, want in zip(rows, expected, strict=True)] == expected


def test_every_analysis_is_listed_and_runs_with_no_parameters(app):
    listed = app.queries()
    assert set(listed["query"]) == set(ANSWERS)
    assert listed["summary"].str.endswith(".").all()
    for name in listed["query"]:
        assert len(app.query(name).columns) > 1


def test_analysis_parameters_are_checked(app):
    assert app.query("genres-together", {"genre": "JAZZ", "min_artists": "1"}).values.tolist() == [
        ["jazz", "rock", 1, 0.2]
    ]
    for parameters, message in [
        ({"artst": "Ash"}, "It takes artist, limit"),
        ({"limit": "-1"}, "whole number"),
        ({"artist": "Dalia"}, 'Did you mean "Dahlia"'),
    ]:
        with pytest.raises(TunegraphError, match=message):
            app.query("also-heard", parameters)


def test_the_tree_under_a_genre_shows_each_item_once(app):
    assert invoke(app, "taxonomy", "metal").stdout.splitlines() == [
        "metal  (genre)",
        "├─ Ash  (artist, 3 listeners)",
        "│  ├─ Roots  (album)",
        "│  │  ├─ Bud  (track)",
        "│  │  └─ Leaf  (track)",
        "│  └─ Loose  (track)",
        "├─ Birch  (artist, 2 listeners)",
        "└─ Stray  (track)",
    ]


def test_the_tree_is_bounded_and_counts_what_it_leaves_out(app):
    result = invoke(app, "taxonomy", "-n", 1)
    assert result.stdout.splitlines() == [
        "jazz  (genre)",
        "├─ Dahlia  (artist, 2 listeners)",
        "└─ and 2 more",
    ]
    assert "1 largest of 3 genres" in result.stderr


def test_the_tree_as_rows(app):
    assert invoke(app, "taxonomy", "roots", "-n", 1, "--format", "csv").stdout.splitlines() == [
        "depth,kind,id,name,listeners,parent_kind,parent_id,not_shown",
        "0,album,Roots,Roots,0,,,1",
        "1,track,Bud,Bud,0,album,Roots,0",
    ]


def test_a_neighbourhood_holds_the_edges_among_its_nodes(app):
    graph = app.neighbourhood("user:3")
    assert set(graph) == {
        *("user:3", "user:4", "tag:calm"),
        *("artist:Dahlia", "artist:Elm", "artist:Fern"),
    }
    assert graph.edges["user:3", "artist:Elm", "LISTENED"]["plays"] == 7
    assert graph.edges["user:4", "artist:Elm", "RATED"]["rating"] == 90
    assert graph.nodes["artist:Elm"]["kind"] == "artist"


def test_a_neighbourhood_follows_the_strongest_edges_for_each_hop(app):
    assert set(app.neighbourhood("fern", n=1)) == {"artist:Fern", "user:1"}
    farther = app.neighbourhood("fern", n=1, hops=2)
    assert "artist:Ash" in farther
    assert "artist:Cedar" not in farther
