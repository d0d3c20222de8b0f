"""`browse`, and Neo4j Browser itself in Chromium."""

import json
import logging
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support.chromium import HOSTILE_NAMES, watched_page
from support.shared_graph import dataset_of, invoke
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.writes.load import load_dataset
from tunegraph.recommender import Tunegraph, TunegraphError
from tunegraph.recommender.explore.browse import browser_page

ARTIST_COLOUR = "#f5a25d"


@pytest.fixture(autouse=True)
def _no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)


def test_log_in_click_and_see_nodes_with_no_request_leaving(managed_home, caplog):
    names = ["Air", *HOSTILE_NAMES[:3]]
    dataset = dataset_of(
        items=[("artist", str(number), name) for number, name in enumerate(names)],
        links=[("artist", str(number), "genre", "jazz") for number in range(len(names))],
        ratings=[("ann", "artist", "0", 90)],
    )
    caplog.set_level(logging.INFO, "tunegraph")
    with watched_page() as watched, Tunegraph(managed_home.path) as app:
        (entrance,) = app.browse(open_browser=False).itertuples()  # This starts the server.
        load_dataset(app.database, app.home, Reading(dataset, "a test"))
        password = Path(entrance.password_file).read_text()
        assert entrance.password_file in caplog.text
        assert password not in caplog.text + str(entrance)

        page = watched.page
        page.goto(entrance.url)
        page.get_by_test_id("password").fill(password)
        page.get_by_test_id("connect").click()
        page.get_by_text("node.Artist").wait_for()  # The style has arrived.
        page.locator(".tunegraph pre.runnable").first.click()

        artists = page.locator(f"#svg-vis g.node:has(circle[fill='{ARTIST_COLOUR}'])")
        artists.first.wait_for()
        assert artists.count() == len(names)
        captions = [text.strip() for text in page.locator("#svg-vis g.node").all_text_contents()]
        assert len(captions) == len(names) + 1
        assert {"Air", "jazz"} <= set(captions)
        assert any(caption.startswith("<img") for caption in captions)
        assert not watched.dialogs
        assert page.title() != "run"
        addresses = [urlsplit(url.removeprefix("blob:")) for url in watched.addresses()]
        assert {url.hostname for url in addresses if url.scheme != "data"} == {"localhost"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_prints_the_address_of_the_users_server(app):
    result = invoke(app, "browse", "--format", "json")
    (row,) = json.loads(result.stdout)
    assert not row["opened"]
    assert f"@localhost:{urlsplit(app.server.uri).port}" in row["url"]
    assert "NEO4J_PASSWORD" in result.stderr
    assert app.server.password not in result.stdout + result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_it_opens_the_address_without_the_password(run_cli, cli_environment, neo4j, tmp_path):
    program, opened = tmp_path / "browser", tmp_path / "opened"
    program.write_text(f'#!/bin/sh\nprintf %s "$*" > "{opened}"\n')
    program.chmod(0o700)
    cli_environment["BROWSER"] = str(program)
    (row,) = json.loads(run_cli("browse", "--format", "json").stdout)
    assert row["opened"]
    assert opened.read_text() == row["url"]
    assert neo4j.password not in row["url"]


@pytest.mark.parametrize(
    ("uri", "settings", "expected"),
    [
        ("bolt://127.0.0.1:7687", {}, "http://localhost:7474/browser/"),
        (
            "neo4j://db.example:9000",
            {"server.http.advertised_address": "localhost:8080"},
            "http://db.example:8080/browser/",
        ),
        (
            "bolt+s://[2001:db8::1]",
            {"server.https.enabled": "true"},
            "https://[2001:db8::1]:7473/browser/",
        ),
    ],
)
def test_the_page_of_another_server(uri, settings, expected):
    assert browser_page(uri, settings) == expected


def test_a_server_without_http_has_no_page():
    with pytest.raises(TunegraphError, match=r"server\.http\.enabled"):
        browser_page("bolt://localhost", {"server.http.enabled": "false"})
