import pytest

from support.shared_graph import loaded
from tunegraph.graph.generators.sample import sample_dataset


@pytest.fixture(scope="module")
def sample(neo4j, tmp_path_factory):
    """The API on the sample, with a blend of artists. The tests of a module share it."""
    with loaded(neo4j, tmp_path_factory.mktemp("home"), sample_dataset()) as app:
        app.train(settings={"folds": 2})
        app.train(kind="track", settings={"folds": 2})
        yield app
