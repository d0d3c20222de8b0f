import numpy as np
import pytest

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.generators.sample import sample_dataset
from tunegraph.graph.generators.yahoo import LABELS_FILE, TEST_FILE, write_yahoo
from tunegraph.graph.generators.yahoo_catalogue import catalogue_sizes
from tunegraph.graph.readers.questions import read_labels, read_questions
from tunegraph.graph.readers.source import read_source


@pytest.fixture(scope="module")
def sample():
    return read_source("sample")


def test_the_sample_is_always_the_same_and_says_what_is_made_up(sample):
    assert sample.dataset.equals(sample_dataset())
    assert sample.is_sample
    assert "made-up listeners" in sample.source
    assert sample.dataset.users["name"].str.startswith("Made-up").all()


def test_the_sample_has_every_kind_of_node_and_edge(sample):
    data = sample.dataset
    artists = data.items[data.items["kind"] == "artist"]["name"]
    assert len(artists) >= 120
    assert {"Radiohead", "Björk", "AC/DC", "Earth, Wind & Fire", "!!!"} <= set(artists)
    assert set(data.with_ids("ratings")["kind"]) == {"track", "album", "artist", "genre"}
    assert set(data.with_ids("listens")["kind"]) == {"track", "album", "artist"}
    assert set(data.with_ids("links")["parent_kind"]) == {"album", "artist", "genre"}
    assert min(len(data.friendships), len(data.taggings)) > len(data.users)
    assert data.listens["time"].notna().all()


def test_the_samples_tastes_and_friendships_are_coherent(sample):
    listens = sample.dataset.with_ids("listens")
    fans = listens.groupby("item")["user"].agg(set)
    assert len(fans["portishead"] & fans["tricky"]) > 4 * len(fans["portishead"] & fans["slayer"])

    heard = listens.groupby("user")["item"].agg(set)
    friends = sample.dataset.with_ids("friendships")

    def overlap(others):
        return sum(len(heard[a] & heard[b]) for a, b in zip(friends["user"], others, strict=True))

    assert overlap(friends["friend"]) > 2 * overlap(
        friends["friend"].sample(frac=1, random_state=0)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yahoo")
    write_yahoo(folder, users=4500, seed=1)
    return folder


@pytest.fixture(scope="module")
def generated(folder):
    reading = read_source(folder)
    assert reading.source.startswith("generated")
    assert not reading.skipped
    return reading.dataset


def test_the_catalogue_has_the_published_shape(generated):
    published = {"track": 224_041, "album": 52_829, "artist": 18_674, "genre": 567}
    assert catalogue_sizes(249_012) == published
    sizes = generated.items["kind"].value_counts()
    links = generated.with_ids("links").value_counts(["kind", "parent_kind"])
    assert links["album", "artist"] / sizes["album"] == pytest.approx(1 - 0.116, abs=0.03)
    assert links["album", "genre"] / sizes["album"] == pytest.approx(2.5, abs=0.2)
    assert links["track", "genre"] / sizes["track"] == pytest.approx(3.4, abs=0.2)
    assert links["track", "album"] < sizes["track"]


def test_ratings_have_the_published_shape(generated):
    ratings = generated.ratings
    assert len(ratings) / len(generated.users) == pytest.approx(251, rel=0.05)
    shares = generated.with_ids("ratings")["kind"].value_counts(normalize=True).to_dict()
    published = {"track": 0.436, "album": 0.312, "artist": 0.191, "genre": 0.06}
    assert shares == pytest.approx(published, abs=0.02)
    for counts in np.bincount(ratings["user"]), np.bincount(ratings["item"]):
        assert counts.min() >= 20
        assert counts.max() > 8 * np.median(counts)
    assert set(ratings["rating"].value_counts().index[:4]) == {0, 50, 70, 90}
    assert 0.9 < (ratings["rating"] % 10 == 0).mean() < 1


def test_a_tracks_rating_follows_its_albums_and_artists(generated):
    above = generated.ratings.rename(columns={"item": "parent", "rating": "above"})
    pairs = generated.ratings.merge(generated.ancestry()).merge(above)
    assert pairs["rating"].corr(pairs["above"]) > 0.6


def test_questions_are_three_of_six_unrated_tracks_in_no_telling_order(folder, generated):
    labels = read_labels(folder / LABELS_FILE)
    assert read_questions(folder / TEST_FILE).equals(labels[["user", "item"]])
    answers = labels["label"].to_numpy().reshape(-1, 6)
    assert (answers.sum(axis=1) == 3).all()
    assert answers.mean(axis=0) == pytest.approx(0.5, abs=0.04)
    assert not labels.duplicated(["user", "item"]).any()
    assert labels.merge(generated.with_ids("ratings")).empty


@pytest.mark.parametrize("users", [1, 60])
def test_the_seed_decides_the_files(tmp_path, users):
    def files(seed):
        write_yahoo(tmp_path, users=users, seed=seed)
        return [path.read_bytes() for path in sorted(tmp_path.glob("*2*.txt"))]

    assert files(1) == files(1) != files(2)
    assert len(read_source(tmp_path).dataset.users) == users


def test_real_files_are_never_overwritten(tmp_path):
    (tmp_path / "trainIdx2.txt").write_text("real")
    with pytest.raises(TunegraphError, match="holds other files"):
        write_yahoo(tmp_path, users=10)
    assert (tmp_path / "trainIdx2.txt").read_text() == "real"
