"""A graph that all the tests of a module read, and the command line run in process."""

from contextlib import contextmanager

import pandas as pd
from typer.testing import CliRunner

from support.graphs import load
from support.servers import server_environment
from tunegraph import cli
from tunegraph.graph.dataset import Dataset
from tunegraph.recommender import Tunegraph

_COLUMNS = {
    "users": ["id", "name"],
    "items": ["kind", "id", "name"],
    "links": ["kind", "item", "parent_kind", "parent"],
    "listens": ["user", "kind", "item", "plays", "time"],
    "ratings": ["user", "kind", "item", "rating"],
    "friendships": ["user", "friend"],
    "taggings": ["user", "kind", "item", "tag"],
}


def dataset_of(**rows):
    """A data set from lists of tuples."""
    return Dataset.from_ids(
        **{name: pd.DataFrame(table, columns=_COLUMNS[name]) for name, table in rows.items()}
    )


@contextmanager
def loaded(neo4j, home, dataset):
    """The Python API on the test server, which then holds this data set and nothing else."""
    with Tunegraph(home, server=neo4j) as app:
        app.query("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS", write=True)
        load(app, dataset)
        yield app


def invoke(app, *arguments, input=None):
    """Run a command on the home and server of `app`. A traceback fails the test."""
    environment = {"TUNEGRAPH_HOME": str(app.home.path)}
    if app.server:
        environment |= server_environment(app.server)
    return CliRunner().invoke(
        cli.app,
        list(map(str, arguments)),
        input=input,
        env=environment,
        prog_name="tunegraph",
        catch_exceptions=False,
    )
