"""Saved models: whole or absent, versioned, and free of users who left."""

import json
import signal
import subprocess
import sys

import pytest

from support.evaluation import artist_listeners, load
from support.servers import PREAMBLE
from tunegraph.recommender import TunegraphError
from tunegraph.recommender.serving.models import Models


@pytest.fixture
def trained(app):
    load(app, artist_listeners())
    app.train("ease")
    return app


def files(app):
    return {path: path.read_bytes() for path in app.home.models.rglob("*") if path.is_file()}


def test_recommend_trains_a_missing_model_once_and_says_so(trained, caplog):
    for _ in range(2):
        trained.recommend("u0", method="rp3")
    assert caplog.text.count("no trained rp3 model") == 1


def test_other_settings_leave_the_trained_model_in_place(trained):
    usual = trained.recommend("u0", method="ease")
    other = trained.recommend("u0", method="ease", settings={"regularisation": "900"})
    assert not other["score"].equals(usual["score"])
    assert trained.recommend("u0", method="ease").equals(usual)


def test_a_newer_format_is_refused_and_left_untouched(trained):
    pointer = trained.home.models / "ease.json"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"format": 99}))
    before = files(trained)
    for call in (lambda: trained.recommend("u0", method="ease"), lambda: trained.train("ease")):
        with pytest.raises(TunegraphError, match="format 99"):
            call()
    assert files(trained) == before


@pytest.mark.parametrize("damaged", ["ease.json", "*/manifest.json", "*/3.npy"])
def test_a_corrupt_model_is_refused_until_it_is_trained_again(trained, run_cli, damaged):
    (path,) = trained.home.models.glob(damaged)
    path.write_bytes(path.read_bytes()[:-9] + b"scribbled")
    before = files(trained)
    refused = run_cli("recommend", "u0", "--method", "ease")
    assert refused.returncode
    assert "corrupt" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert files(trained) == before
    trained.train("ease")
    assert len(trained.recommend("u0", method="ease")) == 10


@pytest.mark.parametrize(
    ("event", "text", "survivor"),
    [
        ("open", "2.npy", "old"),
        ("open", "manifest.json", "old"),
        ("os.rename", "ease.json", "old"),
        ("shutil.rmtree", "ease.", "new"),
    ],
)
def test_a_killed_training_leaves_one_model_whole(trained, cli_environment, event, text, survivor):
    old = trained.recommend("u0", method="ease")
    code = f"die_before({event!r}, {text!r}); app.train('ease', settings={{'damping': 0.5}})"
    killed = subprocess.run(
        [sys.executable, "-c", PREAMBLE + code, trained.home.path], env=cli_environment
    )
    assert killed.returncode == -signal.SIGKILL
    served = trained.recommend("u0", method="ease")

    trained.train("ease", settings={"damping": 0.5})
    new = trained.recommend("u0", method="ease")
    assert not old.equals(new)
    assert served.equals(old if survivor == "old" else new)
    assert len(list(trained.home.models.iterdir())) == 2


def test_a_removed_user_is_in_no_saved_model(trained):
    trained.add_listen("leaving-user", "artist:a0")
    trained.add_friendship("leaving-user", "u0")
    for method in ("ease", "user-knn", "blend"):
        trained.train(method, settings={"folds": 1} if method == "blend" else None)
    assert any(b"leaving-user" in content for content in files(trained).values())

    trained.remove_user("leaving-user")
    assert not any(b"leaving-user" in content for content in files(trained).values())
    blend = Models(trained.database, trained.home).saved("blend", None).scorer
    neighbours = next(part for part in blend.evidence.parts if part.name == "neighbours")
    assert neighbours.fans.shape[1] == len(blend.community) == 60
    for method in ("ease", "user-knn", "blend"):
        assert len(trained.recommend("u0", method=method, n=3)) == 3


def test_a_full_disk_leaves_the_earlier_model_serving(trained, cli_environment):
    before = files(trained)
    code = (
        "import resource\n"
        "signal.signal(signal.SIGXFSZ, signal.SIG_IGN)\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
        "app.train('ease', settings={'damping': 0.5})"
    )
    failed = subprocess.run(
        [sys.executable, "-B", "-c", PREAMBLE + code, trained.home.path],
        env=cli_environment,
        capture_output=True,
        text=True,
    )
    assert "TunegraphError: Cannot save the model" in failed.stderr
    assert files(trained) == before
