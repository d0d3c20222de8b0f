"""An export reads back equal, overwrites nothing, and is whole or refused."""

import csv
import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunegraph.graph import export
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.export import write_tables
from tunegraph.graph.kinds import ITEM_KINDS, KINDS
from tunegraph.graph.readers.tables import read_tables
from tunegraph.graph.readers.tables_exported import MANIFEST
from tunegraph.graph.spreadsheet import inert, original

AWKWARD = [
    "",
    "007",
    "NA",
    "=1+1",
    "'=1+1",
    "'",
    "-5",
    " a ",
    '"',
    "a\r\nb",
    "\t@x",
    "o\u0308",
    "\0",
]
texts = st.sampled_from(AWKWARD) | st.text(max_size=3)
times = st.none() | st.floats(-1e9, 4e9)


@st.composite
def datasets(draw):
    def table(**columns):
        rows = draw(st.lists(st.tuples(*columns.values()), max_size=4))
        return pd.DataFrame(rows, columns=list(columns))

    kinds, item_kinds = st.sampled_from(KINDS), st.sampled_from(ITEM_KINDS)
    return Dataset.from_ids(
        users=table(id=texts, name=texts),
        items=table(kind=kinds, id=texts, name=texts),
        tags=table(id=texts, name=texts),
        links=table(
            kind=st.sampled_from(KINDS[:2]),
            item=texts,
            parent_kind=st.sampled_from(KINDS[2:]),
            parent=texts,
        ),
        listens=table(
            user=texts, kind=item_kinds, item=texts, plays=st.integers(1, 2**60), time=times
        ),
        ratings=table(user=texts, kind=kinds, item=texts, rating=st.floats(0, 100), time=times),
        friendships=table(user=texts, friend=texts),
        taggings=table(user=texts, kind=item_kinds, item=texts, tag=texts),
    )


@pytest.fixture(scope="module")
def dataset():
    rows = {"user": ["=1+1", "b", "c"], "kind": "track", "item": "@t", "rating": [20, 40, 60]}
    return Dataset.from_ids(ratings=pd.DataFrame(rows))


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(datasets())
def test_any_data_set_reads_back_equal(tmp_path_factory, dataset):
    folder = tmp_path_factory.mktemp("export")
    write_tables(dataset, folder)
    assert read_tables(folder).dataset.equals(dataset)


def test_chunks_settings_and_a_zip_survive(tmp_path, dataset, monkeypatch):
    monkeypatch.setattr(export, "CHUNK_ROWS", 2)
    written = write_tables(replace(dataset, ratings_roll_up=False), tmp_path / "out", scale=5)
    assert written.set_index("file")["rows"][str(tmp_path / "out/ratings.csv")] == 3
    reading = read_tables(shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "out"))
    assert reading.dataset.equals(dataset)
    assert (reading.scale, reading.dataset.ratings_roll_up) == (5, False)


def test_no_exported_cell_is_a_formula(tmp_path, dataset):
    write_tables(dataset, tmp_path)
    lines = [line for file in tmp_path.glob("*.csv") for line in file.read_text().splitlines()]
    cells = {cell for row in csv.reader(lines) for cell in row}
    assert {cell for cell in cells if "=" in cell or "@" in cell} == {"'=1+1", "'@t"}


def test_inert_text_can_be_restored_and_numbers_stay():
    guarded = inert(pd.DataFrame({"=name": AWKWARD, "number": -1.5}))
    changed = set(guarded["'=name"]) - set(AWKWARD)
    assert changed == {"''=1+1", "'\t@x"}
    assert original(guarded["'=name"]).tolist() == AWKWARD
    assert (guarded["number"] == -1.5).all()


def test_nothing_is_overwritten(tmp_path, dataset):
    (tmp_path / "ratings.csv").write_text("mine")
    with pytest.raises(TunegraphError, match=r"already holds ratings\.csv"):
        write_tables(dataset, tmp_path)
    with pytest.raises(TunegraphError, match="Cannot export"):
        write_tables(dataset, tmp_path / "ratings.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_killed_export_does_not_load_and_can_be_rerun(tmp_path, dataset):
    script = """
import itertools, os, signal, sys
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.export import write_tables
files = itertools.count(1)
os.fsync = lambda _: next(files) == 6 and os.kill(os.getpid(), signal.SIGKILL)
write_tables(Dataset.from_rows(), sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -signal.SIGKILL
    with pytest.raises(TunegraphError, match="not a known data set or a finished export"):
        read_tables(tmp_path)
    write_tables(dataset, tmp_path)
    assert read_tables(tmp_path).dataset.equals(dataset)
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("ratings.csv", lambda text: text[: text.rindex("\n", 0, -1)], "has 2 rows, but 3"),
        ("ratings.csv", lambda text: text.replace('"b"', '"x"'), "row 3: its user is not in"),
        ("ratings.csv", lambda text: text.replace('"c"', '"b"'), "row 4: it repeats"),
        ("ratings.csv", lambda text: text.replace("60", "600"), "row 4: its rating"),
        ("ratings.csv", lambda text: text.replace("60", "six"), "not as it was exported"),
        ("users.csv", lambda _: "", "not as it was exported"),
        (MANIFEST, lambda text: json.dumps(json.loads(text) | {"format": 2}), "newer"),
        (MANIFEST, lambda text: text[:20], "damaged"),
    ],
)
def test_a_damaged_export_is_refused(tmp_path, dataset, file, change, message):
    write_tables(dataset, tmp_path)
    (tmp_path / file).write_text(change((tmp_path / file).read_text()))
    with pytest.raises(TunegraphError, match=message):
        read_tables(tmp_path)
