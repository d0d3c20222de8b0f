import io

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.terminal.formats import write_csv, write_json
from tunegraph.recommender.terminal.results import PLAIN, RANKED, show
from tunegraph.recommender.terminal.table import table_lines

LIST = pd.DataFrame(
    {
        "user": "2",
        "rank": [1, 2],
        "kind": "artist",
        "id": ["007", "51"],
        "name": ["Björk", "Air"],
        "score": np.array([0.91234, np.nan], dtype=np.float32),
        "reasons": [["4 of your friends listen to them", "you like Sigur Rós"], []],
    }
)


def test_a_list_has_its_reasons_one_a_line():
    assert list(table_lines(LIST, RANKED, 80)) == [
        "user: 2, kind: artist",
        "rank  id   name    score",
        "----  ---  -----  ------",
        "   1  007  Björk  0.9123",
        "      - 4 of your friends listen to them",
        "      - you like Sigur Rós",
        "   2  51   Air",
    ]


@pytest.mark.parametrize("word", ["word", "音楽です"])
def test_long_names_wrap_and_ids_do_not(word):
    identifier = "8f6bd1e4-fbe1-4f50-aa9b-94c450ec0f11"
    rows = pd.DataFrame({"id": [identifier], "name": [f"{word} " * 30], "plays": [352698]})
    lines = list(table_lines(rows, PLAIN, 80))
    assert max(map(cell_len, lines)) <= 80
    assert lines[2].startswith(identifier)
    assert lines[2].endswith("352698")
    assert "".join(lines).count(word) == 30


def test_a_wide_table_repeats_its_first_column_in_blocks_but_not_in_a_pipe():
    measures = {f"measure_{n}": [0.1001 + n / 100] for n in range(12)}
    rows = pd.DataFrame({"method": ["friends-of-friends"], **measures})
    lines = list(table_lines(rows, PLAIN, 80))
    assert max(map(len, lines)) <= 80
    in_blocks = [line.split() for line in lines if line.startswith("friends-of-friends")]
    _, _, piped = table_lines(rows, PLAIN, None)
    assert len(in_blocks) > 1
    assert [figure for line in in_blocks for figure in line[1:]] == piped.split()[1:]


@pytest.mark.parametrize(
    ("figures", "shown"),
    [
        ([0.5, 0.25], ["0.50", "0.25"]),
        ([123456.789, 1.0], ["123456.79", "1.00"]),
        ([0.30512, 0.00000012], ["0.3051", "1.2e-07"]),
    ],
)
def test_figures_share_their_decimal_places_and_never_vanish(figures, shown):
    lines = list(table_lines(pd.DataFrame({"x": figures}), PLAIN, 80))
    assert [line.strip() for line in lines[2:]] == shown


def written(writer, rows):
    writer([rows], stream := io.StringIO())
    return stream.getvalue()


def test_missing_values_and_lists_in_json_and_csv():
    assert '"score": null, "reasons": []}' in written(write_json, LIST)
    assert written(write_csv, LIST).splitlines()[1:] == [
        "2,1,artist,007,Björk,0.91234,4 of your friends listen to them; you like Sigur Rós",
        "2,2,artist,51,Air,,",
    ]


def test_no_rows_are_still_valid_json_and_csv():
    assert written(write_json, LIST[:0]) == "[]\n"
    assert written(write_csv, LIST[:0]) == "user,rank,kind,id,name,score,reasons\n"


def test_parquet_takes_its_types_from_all_batches(tmp_path):
    show(iter([LIST[1:], LIST[:1]]), "table", file := tmp_path / "lists.parquet")
    assert pd.read_parquet(file)["reasons"].map(len).tolist() == [0, 2]


def test_parquet_refuses_a_column_of_mixed_types(tmp_path):
    with pytest.raises(TunegraphError, match="one type in each column"):
        show(pd.DataFrame({"x": [1, "one"]}), "table", tmp_path / "mixed.parquet")
    assert list(tmp_path.iterdir()) == []
