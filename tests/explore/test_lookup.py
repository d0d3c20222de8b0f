import pytest

from support.shared_graph import dataset_of, loaded
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.lookup import Node, find_item, find_user

ARTISTS = {
    "1": "Björk",
    "2": "Nirvana",
    "3": "Nirvana",
    "4": "311",
    "311": "Portishead",
    "5": "MUSE",
    "6": "Muse",
    "7": "!!!",
    "8": "Earth, Wind & Fire",
    "9": "Queen",
    "Sigur Rós": "Sigur Rós",
}


@pytest.fixture(scope="module")
def graph(neo4j, tmp_path_factory):
    dataset = dataset_of(
        users=[("alice", "alice"), ("17", "Bob")],
        items=[
            *(("artist", *artist) for artist in ARTISTS.items()),
            ("album", "a1", "Portishead"),
            ("track", "t1", "Portishead"),
            ("track", "t2", "Queen"),
            ("genre", "g1", "Trip-Hop"),
        ],
        links=[
            ("album", "a1", "artist", "311"),
            ("track", "t1", "album", "a1"),
            ("track", "t2", "artist", "1"),
        ],
        listens=[("alice", "artist", "3", 5, None)],
        taggings=[("alice", "artist", "3", "Late Night")],
    )
    with loaded(neo4j, tmp_path_factory.mktemp("home"), dataset) as app:
        yield app.database


class Counting:
    def __init__(self, database):
        self.database, self.queries = database, 0

    def read(self, query, /, **parameters):
        self.queries += 1
        return self.database.read(query, **parameters)


@pytest.mark.parametrize(
    ("text", "artist"),
    [
        ("1", "1"),
        ("bjork", "1"),
        ("sigur ros", "Sigur Rós"),
        ("earth wind and fire", "8"),
        ("!!!", "7"),
        ("MUSE", "5"),
        ("Muse", "6"),
        ("artist:311", "311"),
        ("Portishead", "311"),
        ("portishead", "311"),
    ],
)
def test_one_query_finds_the_artist(graph, text, artist):
    reader = Counting(graph)
    assert find_item(reader, text) == Node("artist", artist, ARTISTS[artist])
    assert reader.queries == 1


def test_kinds_narrow_the_search(graph):
    assert find_item(graph, "Portishead", ("album",)).id == "a1"
    assert find_item(graph, "trip hop", ("genre",)) == Node("genre", "g1", "Trip-Hop")
    assert find_item(graph, "late night", ("tag",)).name == "Late Night"
    with pytest.raises(TunegraphError, match="no track, album or artist"):
        find_item(graph, "genre:g1")


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Nirvana", ["artist:3", "artist:2"]),
        ("311", ["artist:311", "artist:4"]),
        ("muse", ["artist:5", "artist:6"]),
        ("Queen", ["artist:9", "track:t2"]),
    ],
)
def test_an_ambiguous_name_lists_what_to_type(graph, text, choices):
    with pytest.raises(TunegraphError) as caught:
        find_item(graph, text)
    assert [line.split()[0] for line in str(caught.value).splitlines()[1:]] == choices
    assert [f"{node.kind}:{node.id}" for node in (find_item(graph, c) for c in choices)] == choices


@pytest.mark.parametrize(
    ("text", "meant"), [("Portished", "Portishead"), ("earth wind", "Earth, Wind & Fire")]
)
def test_a_misspelt_name_suggests(graph, text, meant):
    with pytest.raises(TunegraphError, match=f'Did you mean "{meant}"'):
        find_item(graph, text)


def test_users_are_found_by_exact_id_or_name(graph):
    assert [find_user(graph, text) for text in ("17", "user:17", "Bob")] == ["17"] * 3
    with pytest.raises(TunegraphError, match=r'no user "Alice"\. Did you mean "alice"'):
        find_user(graph, "Alice")
