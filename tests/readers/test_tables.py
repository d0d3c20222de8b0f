"""A service's tables become the right users, items and edges."""

import pandas as pd
import pytest

from support.tables import facts, read
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.tables import read_tables

MBID = "00000000-0000-4000-8000-00000000000{}".format


def listens(reading):
    return facts(reading, "listens", "user", "kind", "item", "plays")


def ratings(reading):
    return facts(reading, "ratings", "user", "item", "rating")


def links(reading):
    return facts(reading, "links", "item", "parent_kind", "parent")


def test_four_tables(tmp_path):
    reading = read(
        tmp_path,
        "Play Count,Song ID,UserID,device\n3,t1,007,x\n4,t1,007,y\n1,t2,NA,x\n",
        catalog="id,title,artist,album,genres\nt1,One,311,Blue,Rock|pop\nt3,Two,!!!,,\"['Rock']\"\n",
        friends="user1,user2\n007,NA\nNA,007\nNA,NA\nNA,nan\n",
        tags="user,track_id,tags\n007,t1,calm|80s\n007,t1,calm\n007,t1,\n",
    )
    assert listens(reading) == {("007", "track", "t1", 7), ("NA", "track", "t2", 1)}
    assert facts(reading, "users", "id") == {("007",), ("NA",), ("nan",)}
    assert {("t1", "One"), ("t2", "t2"), ("t3", "Two")} < facts(reading, "items", "id", "name")
    assert links(reading) == {
        ("t1", "artist", "311"),
        ("t1", "album", "311 :: Blue"),
        ("311 :: Blue", "artist", "311"),
        ("t1", "genre", "Rock"),
        ("t1", "genre", "pop"),
        ("t3", "artist", "!!!"),
        ("t3", "genre", "Rock"),
    }
    assert len(reading.dataset.friendships) == 2
    assert facts(reading, "taggings", "item", "tag") == {("t1", "calm"), ("t1", "80s")}
    assert {cause.partition(" in ")[0]: rows for cause, rows in reading.skipped.items()} == {
        "a user as their own friend": 1,
        "repeated friendship": 1,
        "repeated tag": 1,
        "no tag": 1,
    }
    assert "'Song ID' is the track id; 'UserID' is the user id; 'device' is not" in reading.notes[0]


def test_one_title_by_two_artists_stays_apart(tmp_path):
    reading = read(
        tmp_path,
        "user,artist,title,time\nu,A,Intro,20\nu,B,Intro,30\nu,A,Intro,10\nu,A,,40\n",
    )
    assert facts(reading, "listens", "item", "plays", "time") == {
        ("A :: Intro", 2, 10),
        ("B :: Intro", 1, 30),
        ("A", 1, 40),
    }


def test_names_find_the_catalogue_ids(tmp_path):
    reading = read(
        tmp_path,
        "user,artist,track\nu,A,Intro\nu,B,Intro\n",
        catalog="track_id,track,artist_id,artist\n1,Intro,1,A\n2,Intro,2,B\n",
    )
    assert listens(reading) == {("u", "track", "1", 1), ("u", "track", "2", 1)}


def test_a_track_of_two_artists_needs_an_id_column(tmp_path):
    tables = {"interactions": "user,track\nu,t1\n", "catalog": "track,artist\nt1,A\nt1,B\n"}
    with pytest.raises(TunegraphError, match=r"catalog.csv, line 3.*--column track_id="):
        read(tmp_path, **tables)
    reading = read(tmp_path, **tables, columns={"track_id": "track"})
    assert links(reading) == {("t1", "artist", "A"), ("t1", "artist", "B")}


def test_a_compilation_is_by_none_of_its_artists(tmp_path):
    reading = read(tmp_path, "user,track_id,album_id,artist\nu,1,mix,A\nu,2,mix,B\nu,3,own,B\n")
    assert {link for link in links(reading) if link[0] in ("mix", "own")} == {
        ("own", "artist", "B")
    }


def test_genres_merge_across_columns_and_case(tmp_path):
    reading = read(tmp_path, "user,artist,styles,category_styles\nu,A,rock|emo,Rock\nu,B,rock,\n")
    assert links(reading) == {("A", "genre", "rock"), ("A", "genre", "emo"), ("B", "genre", "rock")}


def test_float_spellings_change_only_to_match_another_table(tmp_path):
    reading = read(tmp_path, "user_id,track_id\n5.0,12.0\n", catalog="track_id,artist\n12,A\n")
    assert listens(reading) == {("5.0", "track", "12", 1)}


def test_lastfm_360k(tmp_path):
    rows = [
        (MBID(1), '"weird al" yankovic', 5),
        ("", '"weird al" yankovic', 2),
        (MBID(2), "nirvana", 3),
        (MBID(3), "nirvana", 4),
        ("", '"heroes"', 1),
        ("", "", 9),
        ("", "nan", 0),
    ]
    reading = read(tmp_path, "".join("ab12\t{}\t{}\t{}\n".format(*row) for row in rows))
    assert facts(reading, "listens", "item", "plays") == {
        (MBID(1), 7),
        (MBID(2), 3),
        (MBID(3), 4),
        ('"heroes"', 1),
    }
    assert reading.skipped == {"no item": 1, "no plays": 1}


def test_lastfm_1k(tmp_path):
    reading = read(
        tmp_path,
        f"user_1\t1970-01-01T00:02:00Z\t{MBID(1)}\tA\t{MBID(2)}\tTime\n"
        f"user_1\t1970-01-01T00:01:00Z\t{MBID(1)}\tA\t\tTime\n"
        'user_1\t1970-01-01T00:03:00Z\t\tB\t\t"Time\n',
    )
    assert facts(reading, "listens", "item", "plays", "time") == {
        (MBID(2), 2, 60),
        ('B :: "Time', 1, 180),
    }


@pytest.mark.parametrize(
    ("value", "scale", "top", "expected"),
    [(1, None, 1, 100), (2, None, 5, 40), (7, None, 10, 70), (0, 5, 5, 0), (2, 10, 10, 20)],
)
def test_rating_scales(tmp_path, value, scale, top, expected):
    reading = read(tmp_path, f"user,track,stars\nu,t,{value}\n", scale=scale)
    assert (reading.scale, ratings(reading)) == (top, {("u", "t", expected)})
    assert f"out of {top}" in reading.notes[1]


def test_the_latest_rating_counts_and_every_other_row_is_counted(tmp_path):
    reading = read(
        tmp_path,
        "user;track;rating;plays;time\n"
        "u;t;4,5;1;20\nu;t;1;;10\nu;only played;;2;\nu;neither;n/a;0;\n;t;3;1;\nu;;3;1;\n",
    )
    assert ratings(reading) == {("u", "t", 90)}
    assert facts(reading, "listens", "item", "plays") == {("t", 1), ("only played", 2)}
    assert len(reading.dataset.items) == 2
    assert reading.skipped == {
        "repeated rating (the last counts)": 1,
        "no rating and no plays": 1,
        "no user": 1,
        "no item": 1,
    }


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({}, "track"),
        ({"kind": "album"}, "album"),
        ({"catalog": "artist_id,name\n1,A\n"}, "artist"),
        ({"catalog": "item,artist\n1,A\n"}, "track"),
    ],
)
def test_the_kind_of_a_plain_item(tmp_path, options, kind):
    assert listens(read(tmp_path, "user,item\nu,1\n", **options)) == {("u", kind, "1", 1)}


def test_a_column_of_kinds(tmp_path):
    reading = read(tmp_path, "user,kind,item,rating\nu,Track,1,5\nu,artist,1,4\nu,genre,1,3\n")
    assert facts(reading, "ratings", "kind", "item", "rating") == {
        ("track", "1", 100),
        ("artist", "1", 80),
        ("genre", "1", 60),
    }


def test_chosen_columns_win(tmp_path):
    reading = read(
        tmp_path,
        "Report\nwho,user_id,what,score,date\nu,ignored,A,250,soon\n",
        columns={"user": "Who", "artist": "what", "plays": "score", "time": ""},
    )
    assert listens(reading) == {("u", "artist", "A", 250)}


def test_dataframes_read_as_files_do(tmp_path):
    frame = pd.DataFrame({"user_id": [7, 8], "name": ["Ann", None], "artist": ["NA", "311"]})
    reading = read_tables(frame, friends=pd.DataFrame({"user": [7.0], "friend": [8.0]}))
    text = "user_id,name,artist\n7,Ann,NA\n8,,311\n"
    assert reading.dataset.equals(read(tmp_path, text, friends="user,friend\n7,8\n").dataset)
    assert facts(reading, "users", "id", "name") == {("7", "Ann"), ("8", "8")}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("who,track\nu,t\n", {}, "no user column; its columns are 'who', 'track'"),
        ("user,track,song\nu,t,s\n", {}, "both 'track' and 'song'"),
        ("user,track\nu,t\n", {"columns": {"plays": "n"}}, "no 'n' column"),
        ("user,track\nu,t\n", {"columns": {"count": "track"}}, "no role 'count'"),
        ("user,item\nu,t\n", {"kind": "song"}, "no kind 'song'"),
        ("user,item\nu,t\n", {"kind": "genre"}, "line 2: a genre can be rated, but not played"),
        ("user,track\n", {}, "no listen or rating"),
        ("user,track,plays\nu,t,1\nu,s,1.5\n", {}, "line 3.*not a number of plays"),
        ("user,track,rating\nu,t,-1\n", {}, "line 2.*below 0"),
        ("user,track,rating\nu,t,250\n", {}, "line 2.*--scale"),
        ("user,track,rating\nu,t,6\n", {"scale": 5}, "above the top of the scale, 5"),
        ("user,track,rating\nu,t,6\n", {"scale": 0}, "cannot be 0"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, options, message):
    with pytest.raises(TunegraphError, match=message):
        read(tmp_path, content, **options)


def test_ambar_needs_no_option(real_data):
    reading = read_tables(real_data / "ambar/ratings.csv", catalog=real_data / "ambar/tracks.csv")
    dataset = reading.dataset
    assert (len(dataset.users), (dataset.items["kind"] == "track").sum()) == (1288, 37_062)
    assert (len(dataset.ratings), reading.skipped.total()) == (105_688, 2585)
    assert set(dataset.ratings["rating"]) == {20, 40, 60, 80, 100}
    assert dataset.ratings_roll_up
