"""Training derives plays and ratings in Python, and serving reads them from the graph."""

import numpy as np
import pytest

from support.graphs import load, random_dataset
from tunegraph.graph.extract import extract
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.live import read_histories


@pytest.mark.parametrize("rated_kinds", [("track",), ("track", "album", "artist", "genre")])
@pytest.mark.parametrize("seed", [0, 1])
def test_live_histories_equal_those_of_the_extracted_data(app, seed, rated_kinds):
    dataset = random_dataset(seed, rated_kinds=rated_kinds)
    load(app, dataset)
    assert extract(app.database, times=True).equals(dataset)

    community = Community.of(dataset)
    live = read_histories(app.database, [*community.histories.ids, "nobody"], community)
    assert list(live.ids) == list(community.histories.ids)
    for name in ("ratings", "plays", "unrated_plays", "tagged", "tag_uses", "friends"):
        ours, graphs = (
            getattr(each, name).sorted_indices() for each in (community.histories, live)
        )
        assert ours.nnz, name
        np.testing.assert_array_equal(ours.indptr, graphs.indptr, err_msg=name)
        np.testing.assert_array_equal(ours.indices, graphs.indices, err_msg=name)
        np.testing.assert_allclose(ours.data, graphs.data, atol=1e-3, err_msg=name)
