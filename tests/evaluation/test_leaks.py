"""A split shows nothing of what it hides, and leaves nothing behind."""

import signal
import subprocess
import sys

import numpy as np
import pytest

from support.evaluation import artist_listeners, load, track_listeners, whole_graph
from tunegraph.graph.extract import extract
from tunegraph.recommender.evaluation.answers import listable
from tunegraph.recommender.evaluation.tasks import draw
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.registry import all_methods
from tunegraph.recommender.split import Split

# These hold out rows of their own to learn from, which takes seconds, so one case has them.
LEARNERS = ("blend", "tree", "ensemble")

PAUSES_INSIDE_THE_SPLIT = """
import sys
from tunegraph.recommender import Tunegraph
from tunegraph.recommender.scorers.popular import Popular

def pause(self, users, n, allowed, graph):
    rows = graph.read("extract/histories", users=users.ids.tolist())
    print(sum(len(row["plays"]) for row in rows), flush=True)
    sys.stdin.read()

Popular.top = pause
Tunegraph().evaluate("top-n", "popular")
"""


def everything_said(split, kind, methods):
    """Each method's scores of all pairs, and its lists, for the first users."""
    community = split.community
    users = community.histories[:12]
    pairs = Pairs(*np.nonzero(np.tile(community.catalog.of_kind(kind), (len(users), 1))))
    scorers = {method.name: method.build() for method in methods}
    for scorer in scorers.values():
        scorer.train(split, kind, ["top-n"], 0)
    with split.graph() as graph:
        return {
            name: (
                scorer.score(users, pairs, graph),
                scorer.top(users, 5, listable(community, kind), graph).scores,
            )
            for name, scorer in scorers.items()
        }


@pytest.mark.parametrize(
    ("dataset", "kind", "with_learners"),
    [
        pytest.param(artist_listeners(), "artist", True, id="artists, with tags for genres"),
        pytest.param(track_listeners(), "artist", False, id="artists above played tracks"),
        pytest.param(track_listeners(rated=True), "track", False, id="rated tracks"),
    ],
)
def test_scores_in_a_split_equal_those_on_a_graph_that_never_had_the_rows(
    app, dataset, kind, with_learners
):
    load(app, dataset)
    whole = Split.whole(app.database, app.home, times=True)
    split = whole.without(draw("top-n", whole.community, kind, np.random.default_rng(0)).hidden)
    methods = [
        method
        for method in all_methods().values()
        if not method.lacks(whole.community, kind)
        and (with_learners or method.name not in LEARNERS)
    ]
    assert not with_learners or set(LEARNERS) <= {method.name for method in methods}
    with split.graph() as graph:
        assert extract(graph, times=True).equals(split.dataset)
    assert not split.dataset.equals(dataset)
    in_split = everything_said(split, kind, methods)

    load(app, split.dataset)
    never_had = everything_said(Split.whole(app.database, app.home), kind, methods)
    for name, said in in_split.items():
        for ours, theirs in zip(said, never_had[name], strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5, err_msg=name)


def test_a_killed_evaluation_leaves_the_graph_as_it_was(app, cli_environment):
    dataset = artist_listeners()
    load(app, dataset)
    before = whole_graph(app.database)
    with subprocess.Popen(
        [sys.executable, "-c", PAUSES_INSIDE_THE_SPLIT],
        env=cli_environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as evaluation:
        try:
            assert 0 < int(evaluation.stdout.readline()) < len(dataset.listens)
            assert whole_graph(app.database) == before
        finally:
            evaluation.kill()
    assert evaluation.returncode == -signal.SIGKILL
    assert whole_graph(app.database) == before
    # This needs the locks that the killed process held.
    app.evaluate("top-n", "popular")
    assert whole_graph(app.database) == before
