"""The guide's queries on a real server, and the copy of it that the compose service serves."""

import html
import re
import shutil
from pathlib import Path

import pytest
import yaml

from support.shared_graph import dataset_of, loaded
from tunegraph import cypher
from tunegraph.graph.generators.sample import sample_dataset
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.server import browser, guide
from tunegraph.graph.server.ports import Ports

REPOSITORY = Path(__file__).parents[2]


def buttons():
    found = re.findall(r"--action: '(.*?)'\">(.*?)</pre>", guide.files()[guide.GUIDE], re.DOTALL)
    return {action: html.unescape(query) for action, query in found}


BUTTONS = buttons()


def click(app, action):
    """The rows and the graph of a button's query, run as Browser does: with no parameters."""
    with app.database.session() as session:
        result = session.run(BUTTONS[action])
        return list(result), result.graph()


def labels(graph):
    return {label for node in graph.nodes for label in node.labels}


@pytest.fixture(scope="class")
def sample(neo4j, tmp_path_factory):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), sample_dataset()) as app:
        yield app


class TestOnTheSample:
    @pytest.mark.parametrize("action", BUTTONS)
    def test_every_button_draws_a_small_picture(self, sample, action):
        _, graph = click(sample, action)
        assert 3 <= len(graph.nodes) <= 100

    @pytest.mark.parametrize(
        ("action", "expected"),
        [
            ("Draw a genre", {"Genre", "Artist", "Album", "Track"}),
            ("Draw friends, and their friends", {"User"}),
            ("Draw a tag", {"Tag", "Artist", "User"}),
            ("Run friends on tracks", {"User", "Track"}),
        ],
    )
    def test_a_picture_shows_what_it_says(self, sample, action, expected):
        assert labels(click(sample, action)[1]) == expected

    def test_a_rule_gives_its_own_scores(self, sample):
        (row,), _ = click(sample, "Run friends on artists")
        listener = row["picture"][0]["id"]
        counted = sample.query(
            "MATCH (me:User {id: $id})-[:FRIEND]-()-[:RATED]->(artist:Artist) "
            "WHERE NOT (me)-[:RATED]->(artist) "
            "RETURN artist.name AS name, count(*) AS friends ORDER BY friends DESC",
            {"id": listener},
        ).set_index("name")["friends"]
        assert [pick["score"] for pick in row["result"]] == counted.head(4).tolist()
        assert all(counted[pick["item"]] == pick["score"] for pick in row["result"])


@pytest.fixture(scope="class")
def bare(neo4j, tmp_path_factory):
    ratings = [(f"u{u}", "track", f"t{u + step}", 80) for u in range(5) for step in range(3)]
    with loaded(neo4j, tmp_path_factory.mktemp("home"), dataset_of(ratings=ratings)) as app:
        yield app


class TestOnBareRatings:
    """Tracks and nothing else: no artists, genres, friends or tags."""

    @pytest.mark.parametrize("action", [name for name in BUTTONS if "on artists" not in name])
    def test_every_button_draws_or_says_why_not(self, bare, action):
        rows, graph = click(bare, action)
        assert len(graph.nodes) >= 2 or "data set" in rows[0][0]

    def test_the_reasons_follow_a_written_list(self, bare):
        assert labels(click(bare, "Draw the reasons")[1]) == {"User", "Track"}
        bare.query(
            "MATCH (user:User {id: 'u3'}), (track:Track {id: 't2'}) "
            "CREATE (user)-[:RECOMMENDED {rank: 1, score: 0.5, derived: true}]->(track)",
            write=True,
        )
        (row,), graph = click(bare, "Draw the reasons")
        assert row["picture"][0]["id"] == "u3"
        assert [pick["item"] for pick in row["result"]] == ["t2"]
        assert {edge.type for edge in graph.relationships} == {"RECOMMENDED", "RATED"}


def test_a_new_rule_file_shows_up(tmp_path, monkeypatch):
    folder = shutil.copytree(REPOSITORY / "cypher", tmp_path / "cypher")
    (folder / "rules" / "brand-new.cypher").write_text(
        "// A new rule.\n// :param {items: ['1', '2'], weight: 0.5, note: 'a, b'}\n"
        "RETURN $items AS items, [item IN $items | $weight * size($note)] AS score\n"
    )
    monkeypatch.setattr(cypher, "_FOLDER", folder)
    assert "[item IN exampleItems | 0.5 * size('a, b')]" in buttons()["Run brand-new on artists"]


def test_each_kind_has_its_own_colour_and_shows_its_name():
    rules = dict(re.findall(r"node\.(\w+) \{\n(.*?)\n\}", guide.files()[guide.STYLE], re.DOTALL))
    kinds = [rules[label] for label in ("User", "Tag", *LABELS.values())]
    assert len({re.search(r" color: (#\w+)", rule)[1] for rule in kinds}) == len(kinds)
    assert all('caption: "{name}"' in rule for rule in kinds)


@pytest.mark.parametrize("name", [guide.GUIDE, guide.STYLE])
def test_the_committed_copy_is_current(name):
    committed = (REPOSITORY / "docs" / "browser" / name).read_text(encoding="utf-8")
    is_current = committed == guide.files()[name]
    assert is_current, "Run `python -m tunegraph.graph.server.guide docs/browser`."


def test_compose_has_the_same_browser_settings():
    services = yaml.safe_load((REPOSITORY / "docker-compose.yml").read_text())["services"]
    assert services["guide"]["ports"] == ["127.0.0.1:7475:80"]
    for name, value in browser.settings(Ports(7687, 7474), "http://localhost:7475").items():
        variable = "NEO4J_" + name.replace("_", "__").replace(".", "_")
        assert services["neo4j"]["environment"][variable] == value
