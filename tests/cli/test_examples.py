"""The examples in the help, run one after another on the sample, as a new user would."""

import shlex

from support.shared_graph import invoke
from tunegraph.cli import app
from tunegraph.recommender import Tunegraph
from tunegraph.recommender.terminal.reference import examples, leaf_commands


def test_every_example_runs(managed_home, tmp_path, monkeypatch, subtests):
    monkeypatch.chdir(tmp_path)
    home = Tunegraph(managed_home.path)
    for command in leaf_commands(app).values():
        for example in examples(command):
            with subtests.test(example):
                result = invoke(home, *shlex.split(example)[1:])
                assert result.exit_code == 0, result.stderr
                assert result.output
