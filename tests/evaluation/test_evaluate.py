from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from support.evaluation import artist_listeners, in_memory
from support.shared_graph import loaded
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.marker import read_marker
from tunegraph.recommender import Tunegraph, TunegraphError
from tunegraph.recommender.evaluation.judging import judge, train
from tunegraph.recommender.evaluation.latest import read_latest
from tunegraph.recommender.evaluation.splits import Splitter
from tunegraph.recommender.scorers.base import TASKS, MatrixScorer
from tunegraph.recommender.scorers.registry import all_methods

DATASET = artist_listeners()


@pytest.fixture(scope="module")
def app(neo4j, tmp_path_factory):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), DATASET) as app:
        yield app


@dataclass
class KnowsTheTastes(MatrixScorer):
    """Scores 70 for an artist of the user's parity, and 30 for any other."""

    def score_all(self, users):
        mine, theirs = (
            np.array([int(name[1:]) % 2 for name in ids])
            for ids in (users.ids, self.community.catalog.ids)
        )
        return np.where(mine[:, None] == theirs, 70.0, 30.0)


def test_a_scorer_from_outside_is_judged_with_a_threshold_from_validation_rows():
    trial = Splitter(in_memory(DATASET), "will-listen", "artist").at_random()
    (entrant,) = train(trial, {"tastes": KnowsTheTastes()})
    assert entrant.threshold == 50
    assert entrant.scorer.community is trial.training.community
    says_yes = entrant.scorer.score(trial.users, trial.pairs, None) == 70
    (row,) = judge(trial, {"tastes": KnowsTheTastes()}).to_dict("records")
    assert row["accuracy"] == pytest.approx((says_yes == trial.labels).mean())


class TrustsTheUnheard(KnowsTheTastes):
    judges_unheard = True
    yes_above = 0.0

    def score_all(self, users):
        return np.tile(self.community.listeners == 0, (len(users), 1)).astype(float)


def test_items_that_only_a_sample_leaves_unheard_give_nothing_away():
    rows = [(f"u{user}", f"a{user}-{n}") for user in range(50) for n in range(5)]
    listens = pd.DataFrame(rows, columns=["user", "item"]).assign(kind="artist", plays=1)
    whole = in_memory(Dataset.from_ids(listens=listens))

    def recall(users):
        trial = Splitter(whole, "will-listen", "artist", users=users).at_random()
        return judge(trial, {"trusting": TrustsTheUnheard()})["recall"].item()

    assert (recall(users=50), recall(users=10)) == (1, 0)


@pytest.mark.parametrize("task", TASKS)
def test_one_table_compares_methods_of_every_sort(app, task):
    names = ["popular", "als", "friends", "user-knn", "tree", "ensemble"]
    table = app.evaluate(task, names, k=10).set_index("method")
    main = "ndcg" if task == "top-n" else "accuracy"
    assert table.index.tolist() == [*names, "user-mean"]
    assert table.index[table["rmse"].notna()].tolist() == ["user-knn", "user-mean"]
    methods = table.loc[names]
    assert methods[main].between(methods["ci_low"], methods["ci_high"], "neither").all()
    assert (methods["seconds"] > 0).all()
    assert (table.loc[["als", "ensemble"], "ci_low"] > table.loc["popular", "ci_high"]).all()
    latest = read_latest(app.home)
    assert (latest.task, latest.measure, latest.kind) == (task, main, "artist")
    assert latest.dataset == read_marker(app.database).dataset
    np.testing.assert_allclose(latest.table[main], table[main])


def test_all_runs_what_the_data_supports(app):
    listed = app.methods().set_index("method")
    assert listed.index.tolist() == list(all_methods())
    assert "no albums or artists" in listed.loc["hierarchy", "why_not"]
    table = app.evaluate("pick-three", "all", users=10)
    assert table["method"].tolist() == [*listed.index[listed["supported"]], "user-mean"]
    assert set(table["users"].dropna()) == {10}
    with pytest.raises(TunegraphError, match="hierarchy cannot run here"):
        app.evaluate("top-n", ["als", "hierarchy"])


def test_seeds_and_settings_decide_the_figures(app):
    def ndcg(**options):
        return app.evaluate("top-n", ["item-knn", "als"], **options)["ndcg"].tolist()

    usual, changed = ndcg(), ndcg(settings={"factors": "1"})
    assert usual == ndcg() != ndcg(seed=1)
    assert changed[0] == usual[0]
    assert changed[1] != usual[1]


def test_a_file_names_the_held_out_pairs(app, tmp_path):
    pairs = DATASET.with_ids("listens").groupby("user").head(2).head(20)
    pairs[["user", "item"]].to_csv(tmp_path / "test.tsv", sep="\t", index=False)
    (row,) = app.evaluate("top-n", "als", k=60, heldout=tmp_path / "test.tsv").to_dict("records")
    assert (row["users"], row["recall"], row["precision"]) == (10, 1, pytest.approx(2 / 60))


def test_groups_by_history_add_up_to_the_whole(app):
    table = app.evaluate("top-n", "als", split="new-users", by_history=True)
    assert table["history"].tolist() == ["all", "1", "2 to 3", "4 to 10"]
    whole, groups = table.iloc[0], table.iloc[1:]
    assert np.average(groups["ndcg"], weights=groups["users"]) == pytest.approx(whole["ndcg"])


def test_ablation_shows_what_each_part_adds(app):
    table = app.evaluate("will-listen", "blend", ablate=True, users=15)
    blend, parts = table.iloc[0], table.iloc[1:]
    assert len(parts) > 1
    assert parts["method"].str.startswith("blend without ").all()
    pd.testing.assert_series_equal(
        parts["part_adds"], blend["accuracy"] - parts["accuracy"], check_names=False
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "top-k"}, "no task 'top-k'"),
        ({"methods": "alss"}, "Did you mean als"),
        ({"methods": []}, "Name a method"),
        ({"k": 0}, "k must be from 1"),
        ({"seed": -1}, "seed must be 0 or more"),
        ({"methods": "als", "settings": {"colour": 1}}, "No chosen method has the setting"),
        ({"methods": "als", "ablate": True}, "Add --method blend"),
        ({"split": "time", "heldout": "test.tsv"}, "Give one"),
    ],
)
def test_bad_options_are_refused_before_a_database_starts(tmp_path, options, message):
    with pytest.raises(TunegraphError, match=message):
        Tunegraph(tmp_path).evaluate(**options)
    assert not list(tmp_path.iterdir())


def test_methods_are_listed_on_an_empty_home_without_starting_anything(tmp_path):
    listed = Tunegraph(tmp_path).methods()
    assert listed["method"].tolist() == list(all_methods())
    assert not listed["supported"].any()
    assert not list(tmp_path.iterdir())
