"""The question before `--replace` names what would be erased."""

from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tunegraph import cli
from tunegraph.recommender.terminal import reading


@pytest.mark.parametrize("login", ["", "neo4j:sec@ret@"])
def test_the_question_names_a_server_of_the_users(neo4j, tmp_path, monkeypatch, login):
    questions = []

    def decline(question, **_):
        questions.append(question)
        raise reading.typer.Abort

    # The runner puts its own stream in `sys.stdin`, which is no terminal.
    monkeypatch.setattr(reading, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    monkeypatch.setattr(reading.typer, "confirm", decline)
    scheme, server = neo4j.uri.split("://")
    environment = {"TUNEGRAPH_HOME": str(tmp_path), "NEO4J_URI": f"{scheme}://{login}{server}"}
    result = CliRunner().invoke(cli.app, ["load", "sample", "--replace"], env=environment)
    assert result.exit_code != 0
    (question,) = questions
    assert server in question
    assert "sec" not in question.replace(str(tmp_path), "")
    assert "@" not in question.replace(str(tmp_path), "")
