"""How `recommend` reaches the library, and the keys that people build on."""

import json

import pandas as pd
import pytest

from support.shared_graph import dataset_of, invoke, loaded

HEARD = {"1": ["Ash", "Birch", "Cedar"], "2": ["Ash", "Birch"], "3": ["Ash"]}
KEYS = {"user", "rank", "kind", "id", "name", "score"}


@pytest.fixture(scope="module")
def app(neo4j, tmp_path_factory):
    listens = [(user, "artist", a, 1, None) for user, artists in HEARD.items() for a in artists]
    with loaded(neo4j, tmp_path_factory.mktemp("home"), dataset_of(listens=listens)) as app:
        yield app


def recommend(app, *arguments):
    result = invoke(app, "recommend", *arguments, "--method", "popular")
    assert result.exit_code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("arguments", "names", "has_reasons"),
    [
        (["3"], ["Birch", "Cedar"], True),
        (["3", "--no-reasons", "-n", "1"], ["Birch"], False),
        (["3", "--exclude", "birch"], ["Cedar"], True),
        (["--like", "ash", "--like", "cedar"], ["Birch"], True),
        (["--all"], ["Birch", "Cedar", "Cedar"], False),
        (["--all", "--reasons"], ["Birch", "Cedar", "Cedar"], True),
    ],
)
def test_json_rows(app, arguments, names, has_reasons):
    rows = json.loads(recommend(app, *arguments, "--format", "json"))
    assert sorted(row["name"] for row in rows) == names
    assert set(rows[0]) >= KEYS
    assert isinstance(rows[0].get("reasons"), list) == has_reasons


def test_a_guests_table_names_no_user(app):
    assert "user" not in recommend(app, "--like", "ash")


def test_everyones_lists_go_to_a_file_and_not_the_screen(app, tmp_path):
    assert recommend(app, "--all", "-n", "1", "--output", tmp_path / "lists.parquet") == ""
    lists = pd.read_parquet(tmp_path / "lists.parquet")
    assert dict(zip(lists["user"], lists["id"], strict=True)) == {"2": "Cedar", "3": "Birch"}
