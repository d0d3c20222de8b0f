"""Settings: their limits, and the exact edge of a threshold."""

import subprocess
import sys

import pytest

from support.scoring import fitted, scores_by_id
from support.shared_graph import dataset_of
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.registry import find_method


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("popular", {"top_items": 0}),
        ("friends-of-friends", {"distant_weight": 0}),
        ("friends-of-friends", {"max_distant": 0}),
        ("top-tags", {"tags": 0}),
        ("similar-listeners", {"threshold": 1}),
        ("similar-listeners", {"top_tags": 5}),
        ("user-knn", {"neighbours": 0}),
        ("user-knn", {"normalise": "genre"}),
        ("hierarchy", {"album_weight": 0, "artist_weight": 0}),
        ("expansion", {"max_artists": 0}),
        ("expansion", {"shortlist": 0}),
        ("hamming", {"shared": 0}),
        ("hierarchy-als", {"factors": 0}),
    ],
)
def test_an_invalid_setting_is_refused_by_name(method, settings):
    with pytest.raises(TunegraphError, match=next(iter(settings))):
        find_method(method).build(settings)


def test_a_similarity_equal_to_the_threshold_does_not_pass():
    # They share 1 artist of 25.
    mine = [("me", "artist", str(number), 90) for number in range(13)]
    theirs = [("you", "artist", str(number), 90) for number in range(12, 25)]
    community = Community.of(dataset_of(ratings=mine + theirs))
    assert scores_by_id(fitted("similar-listeners", community, "artist"), "me") == {}
    lower = fitted("similar-listeners", community, "artist", threshold=0.039)
    assert scores_by_id(lower, "me")["24"] == pytest.approx(1 / 25)


def test_finding_a_method_imports_no_training_library():
    program = (
        "import sys; from tunegraph.recommender.scorers.registry import all_methods; all_methods();"
        "print(*{'numba', 'sklearn', 'networkx'} & set(sys.modules))"
    )
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert imported.stdout.strip() == b""
