"""What a low rating means is learned from the data."""

from dataclasses import replace

import numpy as np
import pytest

from support.evaluation import in_memory
from support.shared_graph import dataset_of
from tunegraph.graph.generators.yahoo import write_yahoo
from tunegraph.graph.readers.source import read_source
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs


@pytest.fixture
def yahoo(tmp_path):
    write_yahoo(tmp_path / "yahoo", users=250, seed=3)
    return tmp_path / "yahoo"


def test_in_ambar_a_low_rating_is_still_a_like(real_data):
    reading = read_source(real_data / "ambar/ratings.csv", catalog=real_data / "ambar/tracks.csv")
    assert Community.of(reading.dataset).lowest_like == 0


def test_in_generated_yahoo_data_a_disliked_artist_does_not_attract_its_tracks(app, yahoo):
    assert Community.of(read_source(yahoo).dataset).lowest_like == 50
    app.load(yahoo)
    app.train(settings={"folds": 2})
    artists = app.query(
        "MATCH (artist:Artist)<-[:BY]-(track:Track) WITH artist, collect(track.id) AS tracks "
        "WHERE size(tracks) >= 8 RETURN artist.id AS id, tracks ORDER BY id LIMIT 5"
    )
    listed = {0: [], 100: []}
    for artist in artists.itertuples():
        for rating, counts in listed.items():
            user = f"{artist.id} at {rating}"
            app.add_rating(user, f"artist:{artist.id}", rating)
            for track in artist.tracks[:3]:
                app.add_rating(user, f"track:{track}", rating)
            counts.append(app.recommend(user, n=10)["id"].isin(artist.tracks).sum())
    assert len(artists) == 5
    assert np.mean(listed[100]) >= 3
    assert np.mean(listed[0]) <= 0.5


def test_a_fold_reads_ratings_as_its_parent_does(yahoo):
    split = in_memory(read_source(yahoo).dataset)
    vars(split)["community"] = replace(split.community, lowest_like=0.0)
    hidden = Pairs(np.array([0]), np.array([0]))
    assert split.without(hidden).community.lowest_like == 50
    assert split.fold(hidden).community.lowest_like == 0


def test_a_given_rating_makes_no_dislike_of_what_was_only_played():
    plays = [("u", "artist", name, count, np.nan) for count, name in enumerate("abcd", 1)]
    community = Community.of(dataset_of(listens=plays, ratings=[("u", "artist", "d", 10)]))
    liked = community.liked(community.histories, None).indices
    assert sorted(community.catalog.ids[liked]) == ["a", "b", "c"]
