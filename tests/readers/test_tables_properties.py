"""Any input gives data or our own error, and no row goes uncounted."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.tables import read, write
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.delimited import read_pairs

QUICK = settings(max_examples=40, deadline=None, derandomize=True, database=None)
HEADERS = "user_id user_name item item_id kind track track_id album artist artist_id name genre tag"
VALUES = {
    "kind": ["track", "album", "artist", "genre"],
    "rating": ["", "0", "4.5", "1e1", "n/a", '"1,200"', "1e999"],
    "plays": ["", "0", "3", "1.000", "-", "9" * 30],
    "time": ["", "5", "2020-03-04", "13/3/20", "9999-99-99", "1 May 0001", "20200230", "1e300"],
}
CELLS = ["", "a", "b", "1", "1.0", "a|b", "|", "é", "Total", '"x\ny"', "\0"]


@st.composite
def tables(draw, *needed):
    others = st.sampled_from([*HEADERS.split(), *VALUES, "label"])
    header = list(dict.fromkeys([*needed, *draw(st.lists(others, min_size=1, max_size=5))]))
    row = st.tuples(*(st.sampled_from(VALUES.get(name, CELLS)) for name in header))
    return "\n".join(map(",".join, [header, *draw(st.lists(row, max_size=4))]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@QUICK
@given(
    start=st.sampled_from([b"", b"user,item\n", b"user\titem\ttime\nu\ti\t", b"PAR1", b"PK\3\4"]),
    rest=st.binary(max_size=30) | st.text('a1,;\t"\r\n \0\ufeff', max_size=30).map(str.encode),
)
def test_any_bytes_give_data_or_our_error(folder, start, rest):
    with contextlib.suppress(TunegraphError):
        assert len(read(folder, start + rest).dataset.users)
    with contextlib.suppress(TunegraphError):
        assert len(read_pairs(write(folder, start + rest)))


@QUICK
@given(
    interactions=tables("user", "track"),
    others=st.fixed_dictionaries(
        {},
        optional={
            "catalog": tables("id"),
            "friends": tables("user", "friend"),
            "tags": tables("user", "tag", "item"),
            "kind": st.sampled_from(VALUES["kind"]),
        },
    ),
)
def test_any_tables_give_a_sound_data_set_or_our_error(folder, interactions, others):
    with contextlib.suppress(TunegraphError):
        dataset = read(folder, interactions, **others).dataset
        for nodes in (dataset.users, dataset.items, dataset.tags):
            assert not nodes.drop(columns="name").duplicated().any()
            assert (nodes["id"].str.len() > 0).all()
        for edges in (dataset.listens, dataset.ratings):
            assert not edges.duplicated(["user", "item"]).any()
        assert (dataset.links["item"] < dataset.links["parent"]).all()
        assert dataset.ratings["rating"].between(0, 100).all()


@QUICK
@given(st.lists(st.tuples(*map(st.sampled_from, (CELLS, CELLS, ["1", "5", "NA"]))), max_size=12))
def test_every_row_is_kept_or_counted(folder, rows):
    reading = read(folder, "\n".join(["user,track,rating", "u,t,1", *map(",".join, rows)]))
    assert len(reading.dataset.ratings) + reading.skipped.total() == 1 + len(rows)
