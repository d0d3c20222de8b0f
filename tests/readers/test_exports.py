import json

import pytest

from support import sources
from support.sources import EXPORTS, NOON, played, write_file, write_folder, write_zip
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.exports import read_export
from tunegraph.graph.readers.source import read_source

ARTISTS = ["311", "Björk", "nan", "!!!", "08001", "AC/DC"]
PLAYS = played(*ARTISTS)

every_export = pytest.mark.parametrize("export", EXPORTS)


@every_export
@pytest.mark.parametrize("packing", ["file", "folder", "zip"])
def test_a_renamed_export_is_read_all_the_same(tmp_path, export, packing):
    files = {"a/renamed.txt": export(PLAYS), "ReadMe.pdf": b"%PDF\xff\x00"}
    if packing == "file":
        path = write_file(tmp_path / "renamed", export(PLAYS))
    else:
        path = {"folder": write_folder, "zip": write_zip}[packing](tmp_path / "renamed", files)
    plays = read_export(path)
    assert plays.table["artist"].tolist() == ARTISTS
    assert set(plays.table["track"]) == {"A Track"}
    assert NOON <= plays.table["time"][0] < NOON + 240
    assert not plays.skipped


@every_export
def test_an_export_is_no_data_set(tmp_path, export):
    with pytest.raises(TunegraphError, match="Add --user NAME"):
        read_source(write_file(tmp_path / "export", export(PLAYS)))


def test_a_services_table_is_no_export(tmp_path):
    rows = "user,artist,track,date\n1,A,B,05 Apr 2010 11:59\n2,A,B,05 Apr 2010 12:59\n"
    path = write_file(tmp_path / "plays.csv", rows)
    assert len(read_source(path).dataset.users) == 2
    with pytest.raises(TunegraphError, match="several users"):
        read_export(path)


@pytest.mark.parametrize("export", [sources.lastfm_four, sources.spotify_account])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_its_name(tmp_path, export, encoding):
    path = write_file(tmp_path / "export", export(PLAYS).encode(encoding))
    with pytest.raises(TunegraphError, match="--encoding"):
        read_export(path)
    assert read_export(path, encoding=encoding).table["artist"].tolist() == ARTISTS


def test_an_empty_date_and_a_placeholder_are_counted(tmp_path):
    rows = [(None, "Now Playing", "", "X"), *played("[unknown]", "Various Artists", "Björk")]
    plays = read_export(write_folder(tmp_path, {"a.csv": sources.lastfm_four(rows), "b": ""}))
    assert plays.table["artist"].tolist() == ["Björk"]
    assert plays.skipped["no readable date"] == 1
    assert plays.skipped.total() == 3


def test_podcasts_and_plays_under_30_seconds_are_counted(tmp_path):
    podcast = {"endTime": "2020-01-01 10:00", "podcastName": "Talk", "msPlayed": 90_000}
    files = {
        "StreamingHistory_podcast_0.json": json.dumps([podcast]),
        "endsong_0.json": sources.spotify_extended(played((None, None, None), "Kept"), seconds=30),
        "endsong_1.json": sources.spotify_extended(played("Skipped"), seconds=29.999),
        "YourLibrary.json": '{"tracks": [{"artistName": "Saved", "trackName": "X"}]}',
    }
    plays = read_export(write_zip(tmp_path / "my_spotify_data.zip", files))
    assert plays.table["artist"].tolist() == ["Kept"]
    assert plays.skipped == {
        "a podcast, an audiobook or a video": 2,
        "played for under 30 seconds": 1,
    }


def test_a_listenbrainz_zip_has_other_files_that_are_not_listens(tmp_path):
    files = {
        "listens/2010/4.jsonl": sources.listenbrainz_lines(played("A")) + '{"listened_at": 5}\n',
        "listens/2010/5.jsonl": sources.listenbrainz_lines(played("B")),
        "feedback.jsonl": '{"score": 1, "track_metadata": {"artist_name": "Loved"}}\n',
        "user.json": '{"username": "me"}',
    }
    plays = read_export(write_zip(tmp_path / "export.zip", files))
    assert plays.table["artist"].tolist() == ["A", "B"]
    assert plays.skipped == {"not a listen": 1}
    assert "feedback.jsonl, user.json" in plays.notes[-1]


def test_json_that_another_tool_rewrote(tmp_path):
    files = {
        "quoted": sources.spotify_account(played("A")).replace("200000", '"200000"'),
        "milliseconds": sources.listenbrainz_lines([(NOON * 1000, 311, "", "X")]),
    }
    plays = read_export(write_folder(tmp_path, files)).table
    assert plays[["artist", "time"]].values.tolist() == [["311", NOON], ["A", NOON + 180]]


@pytest.mark.parametrize("ending", ["\n", ",\r\n", ",a remark\n"])
def test_four_columns_are_never_taken_for_a_header(tmp_path, ending):
    text = sources.lastfm_four(played(("Pink Floyd", "Album", "Time"), "B")).replace("\n", ending)
    assert len(read_export(write_file(tmp_path / "a.csv", text)).table) == 2


def test_an_answer_of_the_listenbrainz_api(tmp_path):
    answer = f'{{"payload": {{"listens": {sources.listenbrainz_array(PLAYS)}}}}}'
    assert len(read_export(write_file(tmp_path / "a.json", answer)).table) == len(PLAYS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("[]", "no listens"),
        (sources.lastfm_eight([]), "no listens"),
        (sources.lastfm_four([(None, "A", "B", "C")]), "no readable date: 1"),
        (sources.spotify_account(PLAYS, seconds=5), "under 30 seconds: 6"),
        (sources.spotify_extended(PLAYS)[:-50], r"line \d+, column \d+: this is not valid JSON"),
        (sources.listenbrainz_lines(PLAYS) + "{oops\n", "line 7"),
        (sources.lastfm_four(PLAYS) + "A,B,C,someday\n", "line 7"),
        ("[" * 100_000, "nests deeper"),
        ("colour,size\nred,3\n", "not an export"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_usable_is_an_error(tmp_path, text, message):
    with pytest.raises(TunegraphError, match=message):
        read_export(write_file(tmp_path / "export", text))
