"""The HTML report: its figures, what it says of missing data, and hostile names."""

import html
import itertools
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support.chromium import HOSTILE_NAMES, watched_page
from support.shared_graph import dataset_of, invoke, loaded
from tunegraph.graph.marker import require_data
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.readers.source import read_source
from tunegraph.graph.writes.load import load_dataset
from tunegraph.recommender import TunegraphError
from tunegraph.recommender.evaluation.latest import read_latest, save_latest
from tunegraph.recommender.evaluation.outliers import outlying
from tunegraph.recommender.explore import charts, communities
from tunegraph.recommender.explore import report_figures as figures

ESCAPES = "\x1b[31mred\x07"
NAMES = [*HOSTILE_NAMES, ESCAPES]


def two_circles():
    """Two circles of friends with four artists each. The last user tags far more than the rest."""
    users = [f"u{number}" for number in range(16)]
    circles = {0: users[:10], 4: users[10:]}
    return dataset_of(
        users=[(users[-1], HOSTILE_NAMES[0])],
        items=[("artist", str(number), name) for number, name in enumerate(NAMES)],
        links=[("artist", str(n), "genre", "<i>loud</i>" if n < 4 else "calm") for n in range(8)],
        listens=[
            (user, "artist", str(first + step), 1 + 411 * step, None)
            for first, circle in circles.items()
            for place, user in enumerate(circle)
            for step in range(4)
            if step != place
        ],
        friendships=[pair for c in circles.values() for pair in itertools.combinations(c, 2)],
        taggings=[(user, "artist", "0", "fine") for user in users]
        + [(users[-1], "artist", "5", f"tag {number}") for number in range(30)],
    )


def section(page, name):
    """The words of a section, with single spaces."""
    found = re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", found)).split())


def report_of(app, folder):
    app.report(folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture(scope="class")
def circles(neo4j, tmp_path_factory):
    with loaded(neo4j, tmp_path_factory.mktemp("home"), two_circles()) as app:
        app.evaluate(methods=["popular", "friends"], k=3, by_history=True)
        yield app


@pytest.fixture(scope="class")
def page(circles):
    return report_of(circles, circles.home.path)


class TestTwoCircles:
    def test_counts_and_ranges(self, page):
        counts = section(page, "counts")
        assert "FRIEND 60 60 0" in counts
        assert "RATED 56 0 56" in counts
        assert "plays per listen 1 617.5 617.5 1,234" in counts
        assert "listeners per artist 5 7 7 9" in counts

    def test_plots(self, page):
        for title in ("Listeners per artist", "Tags per user", "Tags per artist"):
            assert re.search(rf"{title}</h3>\s*<svg", page)

    def test_outliers(self, page):
        outliers = section(page, "outliers")
        assert "1 outlying tag Of 31 tags" in outliers
        assert "1 outlying user Of 16 users" in outliers
        assert f"{HOSTILE_NAMES[0]} 31" in outliers

    def test_communities_and_their_tastes(self, page):
        _, larger, smaller = re.split(r"\b(?:10|6) users", section(page, "communities"))
        assert larger.startswith(" <i>loud</i> artist")
        assert smaller.startswith(" calm artist")
        assert [name in larger for name in HOSTILE_NAMES] == [True] * 4 + [False] * 3
        assert larger.count("90%") == smaller.count("83%") == 4

    def test_a_large_network_gets_a_faster_method(self, circles, monkeypatch):
        monkeypatch.setattr(communities, "_MOST_FOR_LOUVAIN", 10)
        artists = figures.read_audiences(circles.database)["artist"]
        found = communities.find_communities(circles.database, two_circles(), "artist", artists)
        assert found.method == "label propagation"
        assert [community.size for community in found.largest] == [10, 6]

    def test_the_evaluation_is_charted(self, circles, page):
        overall = read_latest(circles.home).table.query("history == 'all'")
        chart = re.search(r"NDCG, with its 95% interval</h3>(.*?)</svg>", page, re.DOTALL)[1]
        for method, ndcg in overall[["method", "ndcg"]].values:
            assert chart.count(f">{method}<") == 1
            assert f">{ndcg:.3f}<" in chart
        assert "made up" not in page

    def test_names_are_shown_as_written_and_do_nothing(self, circles, page):
        assert "\x1b" not in page
        address = (circles.home.path / "report.html").as_uri()
        with watched_page() as watched:
            watched.page.goto(address)
            shown = {*HOSTILE_NAMES, r"\x1b[31mred\x07"}
            assert shown <= set(watched.page.locator("#communities td").all_text_contents())
            labels = watched.page.locator("#tail svg text").all_text_contents()
            assert all(any(label.startswith(name[:30]) for label in labels) for name in shown)
            assert watched.page.locator("script, img, b, i").count() == 0
            assert not watched.dialogs
            assert [request.url for request in watched.requests] == [address]


def test_bare_made_up_data_says_what_it_lacks(app, tmp_path):
    ratings = [(f"u{u}", "track", f"t{u + step}", 80) for u in range(5) for step in range(4)]
    reading = Reading(dataset_of(ratings=ratings), "a sample", is_sample=True)
    load_dataset(app.database, app.home, reading)
    app.evaluate(methods=["popular"], k=2)
    latest = read_latest(app.home)
    assert latest.dataset == require_data(app.database).dataset
    save_latest(replace(latest, dataset="another"), app.home)
    page = report_of(app, tmp_path)
    assert "These listeners are made up" in page
    assert "has no tags" in section(page, "spreads")
    assert "has no friendships" in section(page, "communities")
    assert "of another data set" in section(page, "evaluation")
    assert "The most heard tracks" in section(page, "tail")


def test_a_failure_leaves_the_earlier_report(app, tmp_path, monkeypatch):
    output = tmp_path / "out" / "report.html"
    assert "No data set" in invoke(app, "report", "-o", output).stderr
    dataset = dataset_of(ratings=[("ann", "artist", "a", 80)])
    load_dataset(app.database, app.home, Reading(dataset, "a test"))
    with pytest.raises(TunegraphError, match="Cannot write"):
        app.report(output)
    with pytest.raises(TunegraphError, match="is a folder"):
        app.report(tmp_path)

    output.parent.mkdir()
    earlier = report_of(app, output.parent)
    assert "too few active users" in earlier
    monkeypatch.setattr(charts, "histogram", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        app.report(output)
    assert [path.read_text(encoding="utf-8") for path in output.parent.iterdir()] == [earlier]


def test_the_long_tail():
    tail = figures.tail(np.array([0, 11, *[1] * 9]))
    assert tail == figures.Tail(heads={0.1: 0.55}, half=1, heard_once=0.9, unheard=1)


def test_hetrec_has_the_published_range_and_outliers(real_data):
    archive = real_data / "hetrec2011-lastfm-2k.zip"
    dataset = read_source(archive).dataset
    ranges = {
        name: values for name, *values in figures.ranges(dataset, figures.spreads(dataset, {}))
    }
    assert ranges["plays per listen"][::3] == [1, 352_698]
    assert [len(group.found) for group in figures.outliers(dataset)] == [68, 41]
    # The published 40 users count the tags on artists that artists.dat lacks, which are not loaded.
    with zipfile.ZipFile(archive).open("user_taggedartists.dat") as file:
        assert outlying(pd.read_table(file)["userID"].value_counts().to_numpy()).sum() == 40
