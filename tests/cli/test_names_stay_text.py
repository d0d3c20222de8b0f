import csv
import io
import json

import pytest

from support.shared_graph import dataset_of, invoke, loaded

# Each name, and how a terminal must show it.
SHOWN = {
    name: name
    for name in ["<script>", "[bold]x[/]", ":smile:", "=1+1", "@SUM(A1)", "'}) DETACH DELETE n //"]
} | {
    "\x1b[2Jgone": r"\x1b[2Jgone",
    "\x9b31mred": r"\x9b31mred",
    "one\rtwo": r"one\rtwo",
    "left\u202eright": r"left\u202eright",
}
NAMES = "MATCH (artist:Artist) RETURN artist.name AS name, artist"


@pytest.fixture(scope="module")
def app(neo4j, tmp_path_factory):
    dataset = dataset_of(
        links=[("artist", name, "genre", "odd") for name in SHOWN],
        listens=[("1", "artist", name, 1, None) for name in SHOWN],
        friendships=[("1", "2")],
    )
    with loaded(neo4j, tmp_path_factory.mktemp("home"), dataset) as app:
        yield app


def is_harmless(output):
    return output.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "command", [("query", NAMES), ("taxonomy", "odd"), ("recommend", "2", "--method", "popular")]
)
def test_a_terminal_shows_names_as_written(app, command):
    output = invoke(app, *command).stdout
    assert is_harmless(output)
    assert [shown for shown in SHOWN.values() if shown not in output] == []


def test_json_is_exact_and_harmless(app):
    output = invoke(app, "query", NAMES, "--format", "json").stdout
    assert is_harmless(output)
    assert {row["name"] for row in json.loads(output)} == set(SHOWN)


def test_csv_holds_no_formula(app):
    output = invoke(app, "query", NAMES + " AS `=header`", "--format", "csv").stdout
    header, *rows = csv.reader(io.StringIO(output))
    assert is_harmless(output)
    assert header == ["name", "'=header"]
    assert {row[0] for row in rows} == {"'" * (s[0] in "=@") + s for s in SHOWN.values()}


def test_a_name_is_a_value_and_never_cypher(app):
    for name in SHOWN:
        assert app.taxonomy(name)["name"].tolist() == [name]
        assert set(app.query("also-heard", {"artist": name})["artist"]) == {name}
    assert len(app.query(NAMES)) == len(SHOWN)


def test_messages_are_harmless_too(app):
    suggestion = invoke(app, "taxonomy", "\x1b[2Jgoner").stderr
    assert r'Did you mean "\x1b[2Jgone"' in suggestion
    echoed_by_the_server = invoke(app, "query", "RETURN \x1b[2J").stderr
    assert is_harmless(suggestion + echoed_by_the_server)
    assert echoed_by_the_server.count("\n") > 1
