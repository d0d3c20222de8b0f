import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tunegraph.cli import app
from tunegraph.recommender.explore.query_sources import analysis_names
from tunegraph.recommender.terminal.reference import examples, leaf_commands

REPOSITORY = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("tunegraph")
COMMANDS = leaf_commands(app)


def invoke(*arguments, **options):
    return CliRunner().invoke(app, arguments, prog_name="tunegraph", **options)


def test_the_reference_is_not_stale():
    script = runpy.run_path(str(REPOSITORY / "scripts" / "write_command_reference.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["page"](), "run scripts/write_command_reference.py"


def test_the_cypher_page_lists_every_analysis():
    page = (REPOSITORY / "docs" / "cypher.md").read_text(encoding="utf-8")
    assert [name for name in analysis_names() if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_help_ends_with_an_example_of_the_command(name):
    last = examples(COMMANDS[name])[-1]
    assert last.startswith(f"tunegraph {name}")
    assert invoke(*name.split(), "--help").stdout.rstrip().endswith(last)


def test_help_imports_nothing_heavy():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = subprocess.run([COMMAND, "--help"], env=environment, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert imported & {"neo4j", "numpy", "pandas", "rich", "requests", "jinja2"} == set()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tunegraph rec", "recommend"),
        ("tunegraph db ba", "backup"),
        ("tunegraph recommend --adv", "--adventure"),
        ("tunegraph recommend --kind tr", "track"),
        ("tunegraph evaluate --method ble", "blend"),
        ("tunegraph query bri", "bridges"),
    ],
)
def test_completion(typed, offered):
    environment = {
        "_TUNEGRAPH_COMPLETE": "complete_bash",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    assert invoke(env=environment).stdout.split() == [offered]


@pytest.mark.parametrize("order", ["--home {} db status", "db status --home {}"])
def test_home_goes_before_or_after_the_command(tmp_path, order):
    words = [word.format(tmp_path) for word in order.split()]
    result = invoke(*words, env={"TUNEGRAPH_HOME": str(tmp_path / "other")})
    assert result.stdout.splitlines()[-1].split(maxsplit=1) == ["home", str(tmp_path)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("recommend", "Give one of"),
        ("recommend 2 --all", "Give one of"),
        ("recommend 2 --like Air", "Give one of"),
        ("recommend 2 --engine spark", "--all only"),
        ("recommend --all --engine spark", "--output DIR"),
        ("recommend --all --engine spark -o x --genre pop", "--genre cannot be used"),
        ("recommend 2 --master local", "--master cannot be used"),
        ("recommend 2 -o list.txt", "does not end in .csv"),
        ("evaluate -o missing/table.csv", "does not exist"),
        ("train --set factors", "NAME=VALUE"),
        ("predict questions.txt --submission first.csv", "FILE=ACCURACY"),
    ],
)
def test_wrong_usage_is_refused_before_anything_starts(tmp_path, line, message):
    result = invoke(*line.split(), "--home", str(tmp_path))
    assert result.exit_code != 0
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_replacing_asks_first_at_a_terminal(tmp_path):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    arguments = [COMMAND, "load", "sample", "--replace", "--home", tmp_path]
    result = subprocess.run(arguments, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert result.returncode == 1
    assert "Replace the data" in result.stderr
    assert list(tmp_path.iterdir()) == []
