import numpy as np
import pandas as pd
import pytest

from support.evaluation import artist_listeners, in_memory
from tunegraph.recommender import Tunegraph, TunegraphError
from tunegraph.recommender.saved import read_object, write_object
from tunegraph.recommender.scorers.base import TASKS
from tunegraph.recommender.scorers.ensemble import Ensemble, least_squares_weights, weighted_votes


@pytest.fixture
def voted():
    """The truth for 200 users' six tracks, and the picks of three voters of falling skill."""
    rng = np.random.default_rng(0)
    truth = rng.random((200, 6)).argsort() < 3
    noisy = [truth + rng.normal(0, noise, truth.shape) for noise in (0.6, 0.7, 0.8)]
    votes = [(scores.argsort().argsort() >= 3).ravel() for scores in noisy]
    return truth.ravel(), np.column_stack(votes)


def scores_from_accuracies(truth, votes):
    accuracies = (votes == truth[:, None]).mean(axis=0)
    return weighted_votes(votes, least_squares_weights(votes, accuracies))


def test_accuracies_alone_give_the_least_squares_fit_to_the_truth(voted):
    truth, votes = voted
    weights, *_ = np.linalg.lstsq(2.0 * votes - 1, 2.0 * truth - 1)
    np.testing.assert_allclose(scores_from_accuracies(*voted), (2 * votes - 1) @ weights, 1e-5)


def test_equal_and_collinear_columns_change_nothing(voted):
    truth, votes = voted
    repeated = np.column_stack([votes, votes[:, 0], votes[:, 0], ~votes[:, 1]])
    np.testing.assert_allclose(
        scores_from_accuracies(truth, repeated), scores_from_accuracies(*voted), 1e-5
    )


def test_submissions_in_any_order_combine_without_a_database(voted, tmp_path):
    truth, votes = voted
    users, tracks = np.divmod(np.arange(len(truth)), 6)
    test = tmp_path / "test.txt"
    test.write_text("".join(f"{user}|6\n0\n1\n2\n3\n4\n5\n" for user in range(200)))
    pairs = pd.DataFrame({"user": users, "item": tracks}).astype(str)
    accuracies = {}
    for number, column in enumerate([*votes.T, votes[:, 0]]):
        rows = {"TrackID": pairs["user"] + "_" + pairs["item"], "Predictor": column.astype(int)}
        file = tmp_path / f"{number}.csv"
        pd.DataFrame(rows).sample(frac=1, random_state=number).to_csv(file, index=False)
        accuracies[file] = (column == truth).mean()

    app = Tunegraph(tmp_path / "home")
    answers = app.predict(test, submissions=accuracies, labels=pairs.assign(label=truth * 1))
    assert (answers.groupby("user")["answer"].sum() == 3).all()
    assert answers.attrs["measures"]["accuracy"] > max(accuracies.values())
    assert not app.home.path.exists()

    with pytest.raises(TunegraphError, match="from 0 to 1"):
        app.predict(test, submissions={file: 87})
    with pytest.raises(TunegraphError, match="would replace"):
        app.predict(test, submissions=accuracies, output=file)
    file.write_text("TrackID,Predictor\n0_0,1\n")
    with pytest.raises(TunegraphError, match="does not answer 1,199 of the 1,200"):
        app.predict(test, submissions=accuracies)


def test_a_voter_named_twice_shares_its_weight_and_all_are_saved_and_forget(tmp_path):
    split, ensemble = in_memory(artist_listeners()), Ensemble("item-knn,item-knn,user-knn")
    ensemble.train(split, "artist", TASKS, 0)
    write_object(ensemble, tmp_path)
    again = read_object(tmp_path)
    for task in TASKS:
        assert again.weights[task][0] == pytest.approx(ensemble.weights[task][1])
        assert 0 < again.weights[task][0] < 0.5
    again.forget(remaining := again.community.without_member(0))
    assert all(voter.community is remaining for voter in again.voters)
