import numpy as np
import pandas as pd
import pytest

from support.shared_graph import invoke, loaded
from tunegraph.graph.generators.yahoo import LABELS_FILE, TEST_FILE, write_yahoo
from tunegraph.graph.readers.questions import read_labels, read_questions, read_submission
from tunegraph.graph.readers.source import read_source
from tunegraph.recommender import TunegraphError
from tunegraph.recommender.evaluation import asking


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yahoo")
    write_yahoo(folder, users=80)
    return folder


@pytest.fixture(scope="module")
def dataset(folder):
    return read_source(folder).dataset


@pytest.fixture(scope="module")
def app(neo4j, tmp_path_factory, dataset):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), dataset) as app:
        yield app


def test_a_test_file_becomes_a_submission_that_is_scored(app, folder, tmp_path):
    output, labels = tmp_path / "submission.csv", read_labels(folder / LABELS_FILE)
    arguments = ["--method", "hierarchy", "--labels", folder / LABELS_FILE, "--output", output]
    assert invoke(app, "predict", folder / TEST_FILE, *arguments).exit_code == 0
    assert output.read_text().startswith("TrackID,Predictor\n")
    submission = read_submission(output)
    assert submission[["user", "item"]].equals(read_questions(folder / TEST_FILE))
    assert (submission.groupby("user")["label"].sum() == 3).all()

    both = submission.merge(labels, on=["user", "item"])
    accuracy = (both["label_x"] == both["label_y"]).mean()
    answers = app.predict(folder / TEST_FILE, method="hierarchy", labels=folder / LABELS_FILE)
    assert answers.attrs["measures"]["accuracy"] == pytest.approx(accuracy)
    assert accuracy > 0.65
    table = app.evaluate("pick-three", "hierarchy", heldout=folder / LABELS_FILE)
    assert table["accuracy"].item() == pytest.approx(accuracy)


def test_answers_depend_neither_on_the_files_order_nor_on_blocks(
    app, folder, tmp_path, monkeypatch
):
    usual = app.predict(folder / TEST_FILE, method="hierarchy")
    loved_first = read_labels(folder / LABELS_FILE).sort_values("label", ascending=False)
    loved_first.to_csv(tmp_path / "sorted.txt", sep="|", header=False, index=False)
    monkeypatch.setattr(asking, "_USERS_A_BLOCK", 7)
    both = usual.merge(app.predict(tmp_path / "sorted.txt", method="hierarchy"))
    assert len(both) == len(usual)


def test_unknown_ids_still_get_three_picks_and_are_counted(app, folder, tmp_path, caplog):
    questions = read_questions(folder / TEST_FILE).head(6)
    user, tracks = questions["user"][0], ["gone", *questions["item"][:5]]
    lines = [f"{user}|6", *tracks, "stranger|6", *tracks]
    (tmp_path / "test.txt").write_text("\n".join(lines))
    answers = app.predict(tmp_path / "test.txt", method="hierarchy")
    assert answers.groupby("user")["answer"].sum().tolist() == [3, 3]
    assert not answers.loc[answers["item"] == "gone", "answer"].any()
    popular = app.predict(tmp_path / "test.txt", method="popular")
    assert answers.tail(6).equals(popular.tail(6))
    assert "Unknown users, who get the answers of popular: 1" in caplog.text
    assert "unknown track, which is picked last: 2" in caplog.text

    (tmp_path / "test.txt").write_text("\n".join([f"{user}|5", *tracks[:5]]))
    with pytest.raises(TunegraphError, match=f"user {user} does not have six"):
        app.predict(tmp_path / "test.txt", method="hierarchy")


@pytest.mark.parametrize("method", ["popular", "als"])
def test_pairs_get_yes_or_no_by_the_shared_rules(app, dataset, method, tmp_path, caplog):
    ratings = dataset.with_ids("ratings").query("kind == 'artist'")
    chart = ratings["item"].value_counts().index
    fan = ratings.loc[ratings["item"] == chart[-1], "user"].iloc[0]
    cases = [
        (fan, chart[-1], True),
        (fan, "no such artist", False),
        ("stranger", chart[0], True),
        (fan, chart[-1], True),
    ]
    asked = pd.DataFrame(cases, columns=["user", "artist", "expected"])
    labelled = asked[["user", "artist"]].assign(label=1)
    answers = app.predict(labelled, method=method, output=tmp_path / "out.csv")
    assert answers["answer"].tolist() == asked["expected"].tolist()
    assert answers.attrs["measures"]["accuracy"] == 3 / 4
    assert "in the loaded data, and so no test: 2" in caplog.text
    assert pd.read_csv(tmp_path / "out.csv")["answer"].tolist() == asked["expected"].tolist()


def test_the_tree_learns_from_labels_and_prints_its_rules(app, folder):
    answers = app.predict(folder / TEST_FILE, method="tree", labels=folder / LABELS_FILE)
    assert answers.attrs["measures"]["accuracy"] > 0.65
    assert " <= " in answers.attrs["rules"]


def test_the_tree_is_never_scored_on_what_it_learned_from(app, folder):
    noise = read_questions(folder / TEST_FILE)
    noise["label"] = (np.random.default_rng(0).random((len(noise) // 6, 6)).argsort() < 3).ravel()
    memorising = {"depth": 50, "smallest_leaf": 1}
    answers = app.predict(
        folder / TEST_FILE, method="tree", labels=noise.astype({"label": int}), settings=memorising
    )
    assert answers.attrs["measures"]["accuracy"] == pytest.approx(0.5, abs=0.1)


def test_a_tree_that_finds_its_own_examples_is_saved_with_its_rules(app, folder):
    trained, saved = (app.predict(folder / TEST_FILE, method="tree") for _ in range(2))
    assert trained.equals(saved)
    assert trained.attrs["rules"] == saved.attrs["rules"]
    assert trained["score"].nunique() > 1
