"""The real HetRec data, loaded once: its counts, and the accuracy of the rules on it."""

import pytest

PUBLISHED = {"User": 1892, "Artist": 17632, "LISTENED": 92834, "FRIEND": 12717, "Tag": 11946}

# As an independent implementation measured them.
ACCURACIES = {
    "popular": 0.579,
    "friends": 0.696,
    "similar-listeners": 0.819,
    "similar-taggers": 0.727,
    "similar-friends": 0.666,
}


def test_the_counts_and_the_accuracies_are_the_known_ones(app, real_data):
    loaded = app.load(real_data / "hetrec2011-lastfm-2k.zip").set_index("kind")["count"]
    assert loaded[list(PUBLISHED)].to_dict() == PUBLISHED
    assert loaded["RATED"] == loaded["LISTENED"]

    measured = app.evaluate("will-listen", list(ACCURACIES)).set_index("method")["accuracy"]
    assert measured[list(ACCURACIES)].to_dict() == pytest.approx(ACCURACIES, abs=0.02)
