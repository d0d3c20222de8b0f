import logging
import signal
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from support import sources
from support.sources import HETREC, played, write_file, write_folder
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.history.saved import saved_plays
from tunegraph.graph.lookup import find_item
from tunegraph.graph.marker import read_marker

MBID, OTHER_MBID = "5b11f4ce-a62d-471e-81fc-a69a8278c7da", "9282c8b4-ca0b-4c6b-b7e3-4f7762dfc4d6"
ARTISTS = {
    "sg": "Simon & Garfunkel",
    "simon": "Simon",
    "acdc": "AC/DC",
    "ac": "AC",
    "ewf": "Earth, Wind & Fire",
    "bjork": "Björk",
    "chk": "!!!",
    "question": "???",
    "muse": "Muse",
    "MUSE": "MUSE",
    "duo": "Simon feat. AC",
    "nirvana-us": "Nirvana",
    "nirvana-uk": "Nirvana",
    MBID: "Prince",
}


@pytest.fixture
def load(app, tmp_path, caplog):
    caplog.set_level(logging.INFO, "tunegraph")

    def load(*songs, export=sources.lastfm_eight, user="me", **options):
        path = write_file(tmp_path / "export", export(played(*songs)))
        return app.load(path, user=user, **options)

    return load


@pytest.fixture
def catalogue(app):
    """Each artist has one track, called as its id, and the American Nirvana the most listeners."""
    ids = pd.Series(list(ARTISTS))
    tracks = pd.DataFrame(
        {
            "track_id": "track-" + ids,
            "track_name": "Song of " + ids,
            "album_id": "album-" + ids,
            "album_name": "Album of " + ids,
            "artist_id": ids,
            "artist_name": list(ARTISTS.values()),
        }
    )
    plays = [("1", track) for track in tracks["track_id"]] + [("2", "track-nirvana-us")]
    app.load(pd.DataFrame(plays, columns=["user", "track_id"]), catalog=tracks)


def heard(app, label="Artist", user="me"):
    query = f"MATCH (:User {{id: $user}})-[l:LISTENED]->(i:{label}) RETURN i.id AS id, l.plays AS n"
    return dict(app.query(query, {"user": user}).values.tolist())


def personal_names(app):
    return sorted(app.query("MATCH (n {personal: true}) RETURN n.name AS name")["name"])


def test_names_match_whole_and_exact_first_and_loosely_after(app, catalogue, load):
    expected = {
        "Simon & Garfunkel": "sg",
        "AC/DC": "acdc",
        "Simon feat. AC": "duo",
        "Simon feat. Somebody": "simon",
        "AC (ft. Simon)": "ac",
        "Earth Wind & Fire": "ewf",
        "bjork": "bjork",
        "!!!": "chk",
        "Muse": "muse",
        "MUSE": "MUSE",
        "Simon & Nobody": "personal:~simonandnobody",
        "...": "personal:~...",
        "Newcomer feat. AC": "personal:~newcomer",
    }
    credits = [credit for plays, credit in enumerate(expected, 1) for _ in range(plays)]
    load(*credits, "Various Artists", "[unknown]")
    assert heard(app) == {id_: plays for plays, id_ in enumerate(expected.values(), 1)}


def test_namesakes_are_told_apart_by_titles_and_else_by_listeners(app, catalogue, load, caplog):
    load("Nirvana")
    load(("Nirvana", "", "Song of nirvana-uk"), user="you")
    assert (heard(app), heard(app, user="you")) == ({"nirvana-us": 1}, {"nirvana-uk": 1})
    assert "likeliest was taken: Nirvana" in caplog.text
    with pytest.raises(TunegraphError, match=r"(?s)artist:nirvana-u.*artist:nirvana-u"):
        find_item(app.database, "Nirvana")


def test_musicbrainz_ids_match_and_keep_namesakes_apart(app, catalogue, load):
    songs = ["The Artist", "Björk", "Björk", "Björk"]
    load(*songs, export=lambda plays: sources.lastfm_eight(plays, [MBID, "x", "x", OTHER_MBID]))
    assert heard(app) == {MBID: 1, "bjork": 2, f"personal:~bjork~{OTHER_MBID}": 1}


def test_albums_and_tracks_match_or_become_nodes_outside_the_data_set(app, catalogue, load, caplog):
    before = extract(app.database)
    summary = load(
        ("Björk", "Album of bjork", "Song of bjork - 2011 Remaster"),
        ("Björk", "Album of bjork", "Bonus"),
        ("Björk", "Fossora", "Atopos"),
        *[("Wet Leg", "", "Chaise Longue")] * 2,
    )
    assert heard(app) == {"bjork": 3, "personal:~wetleg": 2}
    assert heard(app, "Album") == {"album-bjork": 2, "personal:bjork/fossora": 1}
    assert heard(app, "Track")["track-bjork"] == 1
    assert personal_names(app) == ["Atopos", "Bonus", "Chaise Longue", "Fossora", "Wet Leg", "me"]
    assert extract(app.database).equals(before)
    assert summary[["what", "count", "matched"]].values.tolist() == [
        ["plays", 5, 3],
        ["artists", 2, 1],
        ["albums", 2, 1],
        ["tracks", 4, 1],
    ]
    assert "not matched: Wet Leg (2)" in caplog.text


def test_the_same_export_again_changes_nothing(app, catalogue, load):
    load("Björk", "Wet Leg")
    marker = read_marker(app.database)
    load("Björk", "Wet Leg", export=sources.lastfm_four)
    assert read_marker(app.database) == marker
    load("Björk", "Wet Leg", "Björk", export=sources.listenbrainz_lines)
    assert heard(app) == {"bjork": 2, "personal:~wetleg": 1}
    assert replace(read_marker(app.database), revision=marker.revision) == marker


def test_a_refused_export_and_a_dry_run_write_nothing(app, catalogue, load):
    with pytest.raises(TunegraphError, match="already has a user 1"):
        load("Björk", user="1")
    with pytest.raises(TunegraphError, match="no listens"):
        load("Various Artists")
    with pytest.raises(TunegraphError, match="needs a name"):
        load("Björk", user=" ")
    assert load("Björk", dry_run=True)["matched"][0] == 1
    assert personal_names(app) == []
    assert not app.home.histories.exists()


def test_a_history_comes_first_and_outlives_each_data_set(app, load, tmp_path, caplog):
    load("bjork", "Radiohead", "Radiohead")
    assert "tunegraph load lastfm" in caplog.text
    assert heard(app) == {"personal:~bjork": 1, "personal:~radiohead": 2}

    app.load("sample")
    assert heard(app) == {"bjork": 1, "radiohead": 2}
    assert "Radiohead" not in personal_names(app)

    caplog.clear()
    app.load(write_folder(tmp_path / "hetrec", HETREC))
    assert heard(app) == {"1": 1, "personal:~radiohead": 2}
    assert "ends in 2011" in caplog.text

    app.load(pd.DataFrame({"user": ["9"], "artist": ["Radiohead"]}), replace=True)
    assert heard(app) == {"personal:~bjork": 1, "Radiohead": 2}


def test_more_rows_match_more_and_keep_what_was_added_by_hand(app, catalogue, load):
    load(("Björk", "", "Song of bjork"), "Wet Leg")
    app.add_listen("me", "track:track-bjork", plays=5)
    app.add_friendship("me", "1")
    rows = pd.DataFrame({"user": ["3"], "artist_id": ["wl"], "artist_name": ["Wet Leg"]})
    app.load(rows, add=True)
    assert heard(app) == {"bjork": 6, "wl": 1}
    load(("Björk", "", "Song of bjork"), "Wet Leg", ("Björk", "", "Song of bjork"))
    assert heard(app) == {"bjork": 7, "wl": 1}
    assert personal_names(app) == ["A Track", "An Album", "me"]
    assert len(app.query("MATCH (:User {id: 'me'})-[:FRIEND]-(friend) RETURN friend.id")) == 1


def test_a_history_never_joins_a_data_sets_user_of_its_name(app, load):
    load("Björk")
    app.load(pd.DataFrame({"user": ["me"], "artist": ["Muse"]}))
    assert heard(app) == {"Muse": 1}
    assert len(saved_plays(app.home, "me")) == 1


def test_removing_the_user_leaves_nothing_of_the_history(app, catalogue, load):
    load(("Wet Leg", "", "Shared"), ("Secret", "", "Mine"))
    load(("Wet Leg", "", "Shared"), user="you")
    app.remove_user("me")
    assert personal_names(app) == ["Shared", "Wet Leg", "you"]
    assert len(list(app.home.histories.iterdir())) == 1


def test_an_artist_anywhere_in_the_history_is_not_recommended(app, catalogue, load):
    load(*["Simon"] * 200, ("NIRVANA", "", "Song of nirvana-us"), "bjork feat. Somebody")
    listed = set(app.recommend("me", method="popular", kind="artist", n=50)["id"])
    assert {"acdc", "ewf"} <= listed
    assert not listed & {"simon", "nirvana-us", "bjork"}


KILLED_AFTER_SAVING = """
import os, signal, sys
from tunegraph.graph.history import loading
from tunegraph.recommender import Tunegraph

save = loading.save_plays
loading.save_plays = lambda *given: (save(*given), os.kill(os.getpid(), signal.SIGKILL))
Tunegraph().load(sys.argv[1], user="me")
"""


def test_a_kill_between_the_file_and_the_graph_is_harmless(
    app, catalogue, load, cli_environment, tmp_path
):
    load("Björk")
    path = write_file(tmp_path / "more", sources.lastfm_eight(played("Björk", "Muse")))
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_SAVING, path], env=cli_environment)
    assert killed.returncode == -signal.SIGKILL
    assert heard(app) == {"bjork": 1}
    app.load(path, user="me")
    assert heard(app) == {"bjork": 1, "muse": 1}
