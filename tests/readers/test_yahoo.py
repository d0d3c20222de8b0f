import gzip

import pytest

from support.sources import YAHOO, write_file, write_folder, write_zip
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers import lines
from tunegraph.graph.readers.questions import layout_of, read_labels, read_questions
from tunegraph.graph.readers.source import read_source


def read(folder, **changes):
    changed = {f"{name}.txt": content for name, content in changes.items()}
    return read_source(write_folder(folder, YAHOO | changed))


def rows(dataset, table, *columns):
    return set(dataset.with_ids(table)[list(columns)].itertuples(index=False, name=None))


def test_ratings_of_every_kind_and_missing_links(tmp_path):
    data = read(tmp_path).dataset
    assert rows(data, "ratings", "user", "kind", "item", "rating") == {
        ("0", "track", "7", 0),
        ("0", "artist", "12", 90),
        ("0", "genre", "40", 50),
        ("1", "track", "8", 100),
        ("1", "album", "20", 70),
    }
    assert rows(data, "links", "item", "parent_kind", "parent") == {
        ("7", "artist", "12"),
        ("7", "genre", "40"),
        ("7", "genre", "41"),
        ("8", "album", "20"),
        ("20", "artist", "12"),
        ("20", "genre", "41"),
    }
    assert set(data.items["id"]) == {"7", "8", "9", "20", "21", "12", "13", "40", "41"}


def test_copies_differ_in_names_line_ends_and_packing(tmp_path):
    copy = {name: "\ufeff" + text.replace("\n", " \r\n\r\n") for name, text in YAHOO.items()}
    copy["trainItem2.txt.gz"] = gzip.compress(copy.pop("trainIdx2.txt").encode())
    copy["re_trainData2.txt"] = "0|1\n9\t1\n"
    zipped = read_source(write_zip(tmp_path / "yahoo.zip", copy))
    assert zipped.dataset.equals(read(tmp_path / "plain").dataset)


def test_blocks_and_line_numbers_carry_over_chunks(tmp_path, monkeypatch):
    whole = read(tmp_path).dataset
    monkeypatch.setattr(lines, "_CHUNK_CHARACTERS", 3)
    assert read(tmp_path).dataset.equals(whole)
    with pytest.raises(TunegraphError, match="line 7"):
        read(tmp_path, trainIdx2=YAHOO["trainIdx2.txt"].replace("70", "x"))


def test_unknown_items_and_repeats_are_counted(tmp_path):
    reading = read(tmp_path, trainIdx2="0|2\n7\t10\n999\t50\n0|1\n7\t30\n")
    assert rows(reading.dataset, "ratings", "user", "item", "rating") == {("0", "7", 30)}
    assert sorted(reading.skipped.values()) == [1, 1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trainIdx2": None}, "lacks trainIdx2.txt"),
        ({"trackData2": None}, "lacks trackData2.txt"),
        ({"trainIdx2": "\n"}, "is empty"),
        ({"trainIdx2": "7\t10\n"}, "trainIdx2.txt, line 1: expected a user"),
        ({"trainIdx2": "0|1\n7\t10\n1|3\n7\t10\n"}, "line 3: .* which is 1"),
        ({"trainIdx2": "0|1\n7\t101\n"}, "line 2: .* 0 to 100"),
        ({"trainIdx2": "0|1\n7\t-1\n"}, "line 2: .* 0 to 100"),
        ({"trainIdx2": "0|1\n999\t10\n"}, "rates nothing"),
        ({"trackData2": "7|None|12\n8|20\n"}, "trackData2.txt, line 2"),
        ({"trackData2": "7|12|12\n"}, "line 1: .* both artist and album"),
    ],
)
def test_a_fault_is_named(tmp_path, changes, message):
    with pytest.raises(TunegraphError, match=message):
        read(tmp_path, **changes)


def test_a_test_file_keeps_its_order(tmp_path):
    path = write_file(tmp_path / "test", "9|2\r\n08\r\n7\r\n1|1\r\n7\r\n")
    assert layout_of(path) == "questions"
    assert read_questions(path).values.tolist() == [["9", "08"], ["9", "7"], ["1", "7"]]
    with pytest.raises(TunegraphError, match="line 2: expected a track, a tab and 0 or 1"):
        read_labels(path)


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("label rows", "9|08|1\n9|7|0\n1|7|1\n"),
        ("label blocks", "9|2\n08\t1\n7\t0\n1|1\n7\t1\n"),
        ("submission", "TrackID,Predictor\n9_08,1\n9_7,0\n1_7,1\n"),
    ],
)
def test_every_layout_of_labels_reads_alike(tmp_path, layout, text):
    path = write_file(tmp_path / "labels", text)
    assert layout_of(path) == layout
    assert read_labels(path).values.tolist() == [["9", "08", 1], ["9", "7", 0], ["1", "7", 1]]
    with pytest.raises(TunegraphError, match=r"labels, line \d"):
        read_labels(write_file(path, text.removesuffix("1\n") + "2\n"))


def test_a_table_of_pairs_is_none_of_yahoos_layouts(tmp_path):
    assert layout_of(write_file(tmp_path / "pairs.csv", "user,artist\n2,51\n")) is None
