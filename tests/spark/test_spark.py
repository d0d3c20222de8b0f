"""Training and batch scoring on a real cluster of two executors, which all tests share."""

import logging
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import requests

pytest.importorskip("pyspark", reason="needs the extra tunegraph[spark]")

import pyspark

from support.evaluation import artist_listeners, load, track_listeners
from support.servers import wait_until
from support.shared_graph import invoke
from tunegraph.graph.address import Address
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.server.instance import is_alive
from tunegraph.recommender.evaluation.judging import judge
from tunegraph.recommender.evaluation.tasks import draw, values_at
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.sparse import from_entries, row_sizes
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.als_explicit import AlsExplicit
from tunegraph.recommender.serving import service
from tunegraph.recommender.serving.models import Models
from tunegraph.recommender.spark import split as spark_split
from tunegraph.recommender.spark import tasks
from tunegraph.recommender.spark.session import require_reachable, spark_session
from tunegraph.recommender.split import Split

MASTER = "local-cluster[2,1,2048]"
SAMPLED = 30

LOGGING = """
rootLogger.level = info
rootLogger.appenderRef.file.ref = file
appender.file.type = File
appender.file.name = file
appender.file.fileName = {folder}/spark.log
"""
EVENTS = """
spark.eventLog.enabled true
spark.eventLog.compress false
spark.eventLog.dir {folder}
"""


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    return tmp_path_factory.mktemp("spark-logs")


@pytest.fixture(scope="module")
def spark(neo4j, logs, tmp_path_factory):
    """A session that the product started, with its logs and its event log in `logs`."""
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        pytest.skip("Spark needs Java")
    settings = tmp_path_factory.mktemp("spark-settings")
    (settings / "log4j2.properties").write_text(LOGGING.format(folder=logs))
    (settings / "spark-defaults.conf").write_text(EVENTS.format(folder=logs))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_CONF_DIR", str(settings))
        patch.setenv("NEO4J_PASSWORD", neo4j.password)  # As it is for a user's own server.
        with spark_session(MASTER, neo4j) as session:
            patch.undo()
            session.sparkContext.setLogLevel("INFO")
            work = executors_folder(session)
            yield session
    shutil.rmtree(work, ignore_errors=True)


@pytest.fixture
def as_if_large(monkeypatch):
    """Small data in several blocks, of which the driver's sample is only a part."""
    monkeypatch.setattr(spark_split, "MOST_SAMPLED_USERS", SAMPLED)
    for module in (tasks, service):
        monkeypatch.setattr(module, "USERS_A_BLOCK", 25)


def executors_folder(spark):
    return Path(pyspark.__file__).parent / "work" / spark.sparkContext.applicationId


def processes(spark):
    """The session's own driver, with its executors and their Python workers."""
    driver = psutil.Process(spark.sparkContext._gateway.proc.pid)
    return [each for each in (driver, *driver.children(recursive=True)) if is_alive(each)]


def opened(spark, app):
    executors = tasks.Executors(spark, app.database.address)
    return spark_split.SparkSplit.opened(executors, app.database, app.home)


def assert_same_lists(folder, expected):
    assert (folder / "_SUCCESS").exists()
    written = pd.read_parquet(folder).sort_values(["user", "rank"], ignore_index=True)
    assert len(written)
    pd.testing.assert_frame_equal(written, expected, check_dtype=False, atol=2e-6)


@pytest.mark.usefixtures("as_if_large")
@pytest.mark.parametrize(
    ("dataset", "kind"),
    [
        pytest.param(track_listeners(), "artist", id="artists above played tracks"),
        pytest.param(track_listeners(rated=True), "track", id="rated tracks"),
    ],
)
def test_executors_see_a_split_as_a_graph_that_never_had_the_rows(spark, app, dataset, kind):
    def factors(split):
        als = Als(factors=4, iterations=1)
        als.train(split, kind, ["top-n"], 0)
        return als.item_factors

    load(app, dataset)
    with opened(spark, app) as whole:
        split = whole.without(draw("top-n", whole.community, kind, np.random.default_rng(0)).hidden)
        with split.graph() as graph:
            remaining = extract(graph)
        rows, in_split = split.ratings.toArrow(), factors(split)
        listeners = split.community.listeners
        assert len(rows) < whole.ratings.count()
    expected = Community.of(remaining)
    ratings = expected.histories.ratings
    found = from_entries(rows["user"], rows["item"], rows["rating"], ratings.shape)
    assert len(rows) == ratings.nnz
    np.testing.assert_array_equal(found.indices, ratings.indices)
    np.testing.assert_array_equal(found.toarray(), ratings.toarray())
    np.testing.assert_array_equal(listeners, expected.listeners)

    load(app, remaining)
    with opened(spark, app) as never_had:
        np.testing.assert_allclose(in_split, factors(never_had), rtol=1e-3, atol=1e-5)


@pytest.mark.usefixtures("as_if_large")
def test_a_blend_from_spark_is_served_like_any_other(spark, app, tmp_path, caplog):
    dataset = artist_listeners()
    load(app, dataset)
    with caplog.at_level(logging.WARNING, "tunegraph"):
        app.train(engine="spark", settings={"folds": 1})
    assert "left out" in caplog.text
    blend = Models(app.database, app.home).saved("blend", None).scorer
    assert not {"ease", "neighbours", "item-knn"} & {part.name for part in blend.evidence.parts}
    community = blend.community
    assert np.count_nonzero(row_sizes(community.histories.ratings)) == SAMPLED
    assert community.listeners.sum() == len(dataset.listens)

    outside_the_sample = community.histories.ids[-1]
    listed = app.recommend(outside_the_sample, n=3)
    assert {int(item[1:]) % 2 for item in listed["id"]} == {int(outside_the_sample[1:]) % 2}
    assert all(listed["reasons"])

    app.add_listen("newcomer", listed["id"][0])
    app.recommend_on_spark(tmp_path / "the lists", n=5)
    assert_same_lists(tmp_path / "the lists", app.recommend_all(n=5))

    leaver = community.histories[:1]
    app.remove_user(leaver.ids[0])
    after = Models(app.database, app.home).saved("blend", None).scorer.community
    assert after.listeners.sum() == len(dataset.listens) - leaver.ratings.nnz


def test_the_command_scores_a_local_model_and_leaves_the_session_running(spark, app, tmp_path):
    load(app, track_listeners())
    app.train("item-knn")
    options = ["--engine", "spark", "--method", "item-knn", "--output", f"file://{tmp_path}/lists"]
    assert invoke(app, "recommend", "--all", *options).exit_code == 0
    expected = app.recommend_all(method="item-knn")
    assert_same_lists(tmp_path / "lists", expected)

    for taken in (tmp_path / "lists", options[-1]):
        with pytest.raises(TunegraphError, match="already exists"):
            app.recommend_on_spark(taken, method="item-knn", n=1)
    assert_same_lists(tmp_path / "lists", expected)
    assert spark.range(3).count() == 3


def test_als_explicit_predicts_ratings_about_as_well_as_the_local_engine(spark, app):
    def error(whole):
        split, scorer = whole.without(hidden), AlsExplicit(iterations=5)
        scorer.train(split, "track", ["top-n"], 0)
        return np.sqrt(
            np.nanmean((scorer.score(split.community.histories, hidden, None) - actual) ** 2)
        )

    # Two camps of users, each of which loves the tracks that the other hates.
    rng = np.random.default_rng(0)
    user, track = np.nonzero(rng.random((80, 60)) < 0.5)
    rating = 45 + 25 * (-1) ** (user + track) + 10 * (track % 3) + rng.integers(-5, 6, len(user))
    app.load(pd.DataFrame({"user": user, "track": track, "rating": rating}), scale=100)
    local = Split.whole(app.database, app.home)
    hidden = draw("top-n", local.community, "track", rng).hidden
    actual = values_at(local.community.histories.ratings, hidden)
    with opened(spark, app) as whole:
        assert error(whole) < error(local) + 2 < actual.std() / 2


def test_als_on_hetrec_is_as_good_as_the_local_engines(spark, app, real_data):
    app.load(real_data / "hetrec2011-lastfm-2k.zip")
    local = Split.whole(app.database, app.home)
    questions = draw("top-n", local.community, "artist", np.random.default_rng(0))
    with opened(spark, app) as whole:
        here, there = (
            judge(Trial(split, "top-n", "artist", questions), {"als": Als()})["ndcg"].item()
            for split in (local, whole)
        )
    print(f"NDCG@20: local {here:.4f}, Spark {there:.4f}")
    assert here > 0.2
    assert there == pytest.approx(here, abs=0.01)


def test_a_killed_executor_loses_and_repeats_no_user(spark, app, tmp_path, monkeypatch):
    def executors():
        return [each for each in processes(spark) if "--executor-id" in each.cmdline()]

    def stage():
        stages = map(tracker.getStageInfo, tracker.getActiveStageIds())
        return next(filter(None, stages), None)

    def tasks_are(condition):
        return lambda: job.done() or ((now := stage()) and condition(now))

    for module in (tasks, service):
        monkeypatch.setattr(module, "USERS_A_BLOCK", 1)
    load(app, artist_listeners(users=400))
    app.train("als")
    tracker = spark.sparkContext.statusTracker()
    wait_until(lambda: len(executors()) == 2)
    executor = executors()[0]
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(app.recommend_on_spark, tmp_path / "lists", method="als")
        try:
            wait_until(tasks_are(lambda now: now.numCompletedTasks >= 2))
            # Frozen, it keeps hold of one task, so that it is sure to die with work in hand.
            executor.suspend()
            wait_until(tasks_are(lambda now: now.numCompletedTasks == now.numTasks - 1))
            assert not job.done()
            interrupted = stage().stageId
        finally:
            executor.kill()
        job.result()
    wait_until(lambda: tracker.getStageInfo(interrupted).numFailedTasks)
    assert_same_lists(tmp_path / "lists", app.recommend_all(method="als"))


def test_the_password_reaches_no_log_page_or_command_line(spark, app, logs, tmp_path):
    load(app, artist_listeners())
    app.recommend_on_spark(tmp_path / "lists", method="als", n=1)  # It trains on Spark first.
    assert not Models(app.database, app.home).saved("als", None).complete
    # A failing task is what would most likely spill it.
    address = app.database.address
    wrong = Address(address.uri, address.username, address.password, "missing")
    failing = tasks.Executors(spark, wrong).over_users(
        1, lambda graph, _: graph.read("serving/users"), spark_split.RATINGS
    )
    with (
        pytest.raises(TunegraphError, match=r"^Spark failed: There is no database 'missing'"),
        spark_session(None, wrong),
    ):
        failing.count()

    context, browser = spark.sparkContext, requests.Session()
    browser.trust_env = False
    api = f"api/v1/applications/{context.applicationId}"
    pages = [f"{page}/" for page in ("environment", "jobs", "stages", "storage", "SQL")]
    pages += [f"{api}/{part}" for part in ("environment", "jobs", "stages", "sql", "allexecutors")]
    shown = [browser.get(f"{context.uiWebUrl}/{page}", timeout=60) for page in pages]
    assert all(page.ok for page in shown)
    files = [*logs.rglob("*"), *executors_folder(spark).glob("*/std*")]
    written = b"".join(path.read_bytes() for path in files if path.is_file())
    for sign_of_life in (b"SparkListenerTaskEnd", b"Running task", b"Executor Command"):
        assert sign_of_life in written
    commands = repr([process.cmdline() for process in processes(spark)]).encode()
    for text in (written, commands, *(page.content for page in shown)):
        assert text.count(address.password.encode()) == 0


def test_a_local_master_listens_on_loopback_only(spark):
    sockets = [each for process in processes(spark) for each in process.net_connections()]
    listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
    assert int(spark.sparkContext.uiWebUrl.rpartition(":")[2]) in {port for _, port in listening}
    assert {host for host, _ in listening} <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"master": "local[1]"}, "is active"),
        ({"tune": True}, "--tune cannot"),
        ({"drop_outliers": True}, "--drop-outliers cannot"),
        ({"method": "ease"}, "Train ease with the local engine"),
        ({"settings": {"add": "friends, rp3"}}, "cannot add rp3"),
        ({"engine": "local", "master": "local"}, "needs the engine spark"),
        ({"engine": "flink"}, "local or spark"),
    ],
)
def test_what_spark_cannot_do_is_refused(spark, app, options, message):
    load(app, artist_listeners(users=8, artists=8))
    with pytest.raises(TunegraphError, match=message):
        app.train(**{"engine": "spark"} | options)


def test_a_remote_master_needs_a_database_that_it_can_reach(neo4j):
    managed = Address(neo4j.uri, managed=True)
    with pytest.raises(TunegraphError, match=r"the home's own database.*Set NEO4J_URI"):
        require_reachable(managed, "yarn")
    with pytest.raises(TunegraphError, match="loopback"):
        require_reachable(neo4j, "yarn")
    for master in ("local", "local[*]", MASTER):
        require_reachable(managed, master)


def test_without_the_extra_only_spark_is_missing(app, cli_environment):
    load(app, artist_listeners(users=8, artists=8))
    code = (
        "import sys; sys.modules['pyspark'] = None\n"
        "from tunegraph.recommender import Tunegraph\n"
        "print(len(Tunegraph().recommend('u0', method='popular', n=1)))\n"
        "Tunegraph().train(engine='spark')"
    )
    run = subprocess.run(
        [sys.executable, "-c", code], env=cli_environment, capture_output=True, text=True
    )
    assert run.stdout == "1\n"
    assert "pip install 'tunegraph[spark]'" in run.stderr
