"""Whatever a file holds, a reader gives sound data or our own error."""

import json
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import sources
from support.sources import HETREC, YAHOO, as_bytes, played, write_file, write_folder, write_zip
from tunegraph.graph.dataset import REFERENCES
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.history.overlap import distinct_plays
from tunegraph.graph.readers.exports import read_export
from tunegraph.graph.readers.questions import read_labels, read_questions
from tunegraph.graph.readers.source import read_source

seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)

TOKENS = ["|", "\t", "\n", "\r", ",", '"', "\\", "\0", " ", "-", ".", "[", "{", "}", "None", "null"]
NUMBERS = ["0", "7", "12", "1e999", "9" * 400, "٣", "NaN"]
PIECES = st.sampled_from(TOKENS + NUMBERS).map(str.encode) | st.binary(max_size=4)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


@st.composite
def damaged(draw, content):
    content = as_bytes(content)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        removed = draw(st.sampled_from([0, 0, 1, 1, 4, len(content)]))
        content = content[:start] + draw(PIECES) + content[start + removed :]
    return content


@contextmanager
def folder_for_data_or_our_error():
    with tempfile.TemporaryDirectory() as folder, suppress(TunegraphError):
        yield Path(folder)


def assert_sound(dataset):
    assert not dataset.items.duplicated(["kind", "id"]).any()
    assert (dataset.items["id"] != "").all()
    assert (dataset.users["id"] != "").all()
    assert dataset.ratings["rating"].between(0, 100).all()
    assert (dataset.listens["plays"] > 0).all()
    for table, references in REFERENCES.items():
        assert not getattr(dataset, table).duplicated(list(references)).any()


def assert_sound_plays(path):
    plays = distinct_plays(read_export(path).table)
    assert len(plays)
    assert (plays["time"] >= 0).all()
    assert (plays[["artist", "track"]] != "").all(axis=None)


@pytest.mark.parametrize("files", [HETREC, YAHOO], ids=["hetrec", "yahoo"])
@seeded
@given(st.data())
def test_a_damaged_data_set(files, data):
    name = data.draw(st.sampled_from(sorted(files)))
    files = files | {name: data.draw(damaged(files[name]))}
    with folder_for_data_or_our_error() as folder:
        assert_sound(read_source(write_folder(folder, files)).dataset)


@seeded
@given(st.data())
def test_a_damaged_zip(data):
    with folder_for_data_or_our_error() as folder:
        archive = bytearray(write_zip(folder / "a.zip", YAHOO).read_bytes())
        for _ in range(3):
            archive[data.draw(st.integers(0, len(archive) - 1))] = data.draw(st.integers(0, 255))
        assert_sound(read_source(write_file(folder / "a.zip", bytes(archive))).dataset)


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_questions, "9|2\n8\n7\n1|1\n7\n"),
        (read_labels, "9|2\n8\t1\n7\t0\n"),
        (read_labels, "9|8|1\n9|7|0\n"),
        (read_labels, "TrackID,Predictor\n9_8,1\n9_7,0\n"),
    ],
    ids=["questions", "blocks", "rows", "submission"],
)
@seeded
@given(st.data())
def test_damaged_questions(read, text, data):
    with folder_for_data_or_our_error() as folder:
        rows = read(write_file(folder / "file", data.draw(damaged(text))))
        assert len(rows)
        assert rows.notna().all(axis=None)
        assert read is read_questions or rows["label"].isin([0, 1]).all()


@pytest.mark.parametrize("export", sources.EXPORTS)
@seeded
@given(st.data())
def test_a_damaged_export(export, data):
    content = data.draw(damaged(export(played("Björk", "311"))))
    with folder_for_data_or_our_error() as folder:
        assert_sound_plays(write_file(folder / "export", content))


@pytest.mark.parametrize("export", [sources.listenbrainz_array, sources.spotify_extended])
@seeded
@given(st.data())
def test_any_json_value_in_any_field(export, data):
    rows = json.loads(export(played("Björk", "311")))
    record = data.draw(st.sampled_from([rows[1], rows[1].get("track_metadata", rows[1])]))
    record[data.draw(st.sampled_from(sorted(record)))] = data.draw(JSON)
    with tempfile.TemporaryDirectory() as folder:
        assert_sound_plays(write_file(Path(folder, "export"), json.dumps(rows)))
