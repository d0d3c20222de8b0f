import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from support.shared_graph import invoke
from tunegraph.graph.adhoc import BATCH_ROWS

COMMAND = Path(sys.executable).with_name("tunegraph")
ENDLESS = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS endless "
PATH = "CREATE (:Person {name: 'Ann'})-[:KNOWS {since: 2}]->(:Person {name: 'Bo'})"


def rows(app, *arguments, **options):
    result = invoke(app, "query", *arguments, "--format", "json", **options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def wait_for_endless_queries(app, count):
    running = (
        "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH $start RETURN count(*)"
    )
    for _ in range(600):
        if app.query(running, {"start": ENDLESS}).iloc[0, 0] == count:
            return
        time.sleep(0.1)
    pytest.fail(f"the server never had {count} endless queries")


def test_text_a_file_and_standard_input(app, tmp_path):
    text = "// A comment.\nRETURN 'é' AS letter;\n"
    file = tmp_path / "my query.txt"
    file.write_text(text, encoding="utf-8-sig")
    answers = [rows(app, text), rows(app, file), rows(app, "-", input=text), rows(app, input=text)]
    assert answers == [[{"letter": "é"}]] * 4
    assert rows(app, f"RETURN size('{'x' * 5000}') AS n") == [{"n": 5000}]


def test_parameters_are_text_unless_given_as_json(app):
    given = ["--param", "a=007", "--param", "b:=[1, true]", "--param", "c=x=y"]
    assert rows(app, "RETURN $a AS a, $b AS b, $c AS c", *given) == [
        {"a": "007", "b": [1, True], "c": "x=y"}
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["MATCH (n RETURN n"], "line 1, column 10"),
        (["RETURN $missing"], "missing. Give each with --param"),
        (["RETURN 1 LIMIT $n", "--param", "n=5"], "--param n:=5"),
        (["RETURN $n", "--param", "n:=five"], "is not JSON"),
        (["RETURN $n", "--param", f"n:={2**70}"], "too large"),
        (["RETURN $n", "--param", "n"], "NAME=VALUE"),
        (["RETURN 1 / 0"], "by zero"),
        (["top-artist"], "Did you mean top-artists"),
        (["top-artists"], "No data set is loaded"),
        (["missing.cypher"], "missing.cypher: No such file"),
        ([" "], "empty"),
    ],
)
def test_a_failure_is_one_message_and_no_results(app, arguments, message):
    result = invoke(app, "query", *arguments, "--format", "json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Person)",
        "UNWIND [1] AS n CALL (n) { CREATE (:Person) } IN TRANSACTIONS",
        "CREATE INDEX unwanted FOR (p:Person) ON (p.name)",
        "CALL db.createLabel('Unwanted')",
        "CREATE USER unwanted SET PASSWORD 'not-a-secret'",
    ],
)
def test_the_server_refuses_to_write_unless_asked(app, cypher):
    result = invoke(app, "query", cypher)
    assert result.exit_code == 1
    assert "--write" in result.stderr
    assert app.query("MATCH (n) RETURN n").empty


def test_a_write_says_what_changed_and_what_to_do_next(app):
    result = invoke(app, "query", PATH, "--write", "--format", "json")
    assert json.loads(result.stdout) == []
    assert "nodes created: 2" in result.stderr
    assert "tunegraph train" in result.stderr
    assert len(app.query("MATCH (n) RETURN n")) == 2


def test_nodes_relationships_and_paths_are_readable(app):
    app.query(PATH, write=True)
    cypher = "MATCH path = (bo)<-[knows]-() RETURN bo, knows, path"
    assert invoke(app, "query", cypher).stdout.splitlines()[2].split("  ") == [
        '(:Person {name: "Bo"})',
        "[:KNOWS {since: 2}]",
        '(:Person "Bo")<-[:KNOWS]-(:Person "Ann")',
    ]
    (row,) = rows(app, cypher)
    assert row["bo"] == {"labels": ["Person"], "properties": {"name": "Bo"}}
    assert row["path"]["relationships"][0]["start"]["properties"] == {"name": "Ann"}


def test_every_cypher_type_makes_valid_json_and_a_table(app):
    cypher = (
        "RETURN [0.0 / 0.0] AS nan, 1.0 / 0.0 AS infinite, date('2011-05-09') AS day, "
        "duration('P1D') AS span, point({x: 1, y: 2}) AS place, {a: [null]} AS map"
    )
    assert rows(app, cypher) == [
        {
            "nan": [None],
            "infinite": None,
            "day": "2011-05-09",
            "span": "P1D",
            "place": {"srid": 7203, "coordinates": [1.0, 2.0]},
            "map": {"a": [None]},
        }
    ]
    assert "2011-05-09  P1D" in invoke(app, "query", cypher).stdout


def test_whole_numbers_stay_exact_beside_nulls(app):
    assert rows(app, f"UNWIND [{2**60 + 1}, null] AS n RETURN n") == [{"n": 2**60 + 1}, {"n": None}]


def test_a_large_result_comes_in_batches_and_whole(app, tmp_path):
    total = BATCH_ROWS + 2
    cypher = f"UNWIND range(1, {total}) AS n RETURN n, CASE n WHEN {total} THEN 7 END AS last"
    assert [len(batch) for batch in app.stream_query(cypher)] == [BATCH_ROWS, 2]
    assert app.query(cypher)["n"].tolist() == list(range(1, total + 1))
    for suffix, read in [
        ("csv", pd.read_csv),
        ("json", pd.read_json),
        ("parquet", pd.read_parquet),
    ]:
        file = tmp_path / f"rows.{suffix}"
        assert invoke(app, "query", cypher, "--output", file).stdout == ""
        assert read(file).sum().tolist() == [total * (total + 1) // 2, 7]


def test_a_failure_halfway_leaves_the_old_file(app, tmp_path):
    (file := tmp_path / "out" / "rows.csv").parent.mkdir()
    file.write_text("old")
    cypher = f"UNWIND range({2 * BATCH_ROWS}, 0, -1) AS n RETURN 1 / n"
    assert invoke(app, "query", cypher, "--output", file).exit_code == 1
    assert [path.read_text() for path in file.parent.iterdir()] == ["old"]


def start(environment, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [COMMAND, "query", *arguments],
        env=environment,
        text=True,
        # A test run in the background ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    )


def test_ctrl_c_ends_the_query_on_the_server(app, cli_environment):
    with start(cli_environment, ENDLESS + "RETURN sum(a % endless)") as process:
        wait_for_endless_queries(app, 1)
        process.send_signal(signal.SIGINT)
        _, messages = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in messages
    wait_for_endless_queries(app, 0)


def test_rows_stream_and_a_closed_pipe_ends_the_query_quietly(app, cli_environment):
    with start(cli_environment, ENDLESS + "RETURN endless", "--format", "csv") as process:
        assert [process.stdout.readline() for _ in range(2)] == ["endless\n", "1\n"]
        process.stdout.close()
        assert process.stderr.read().replace("Running the query ...\n", "") == ""
    wait_for_endless_queries(app, 0)
