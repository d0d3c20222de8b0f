"""Files as people save them give the same cells, and faults are named with their lines."""

import gzip
import zipfile

import pandas as pd
import pytest

from support.tables import write
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers import delimited_rows
from tunegraph.graph.readers.columns_values import read_numbers, read_times
from tunegraph.graph.readers.delimited import read_pairs, read_table

KNOWN = ("user", "artist")
CLEAN = "user,artist\n007,Björk\nNA,Sigur Rós\n"
ROWS = [["007", "Björk"], ["NA", "Sigur Rós"]]
MARCH_4 = 1583280000


def table_of(folder, content, **options):
    return read_table(write(folder, content), known=KNOWN, **options)


def column_of(folder, values, separator=","):
    rows = "".join(f'u{separator}"{value}"\n' for value in values)
    return table_of(folder, f"user{separator}artist\n{rows}"), "artist"


@pytest.mark.parametrize(
    ("content", "skipped"),
    [
        ("\ufeff" + CLEAN, {}),
        (CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.rstrip(), {}),
        (CLEAN.replace(",", ";"), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", "|"), {}),
        (CLEAN.replace("\n", ",\n"), {}),
        (CLEAN.replace("ö", "o\u0308").replace(" ", "\u00a0"), {}),
        ('user , artist\n 007 , "Björk"\n\n  \nNA, Sigur Rós \n,\n', {}),
        (",user,artist\n0,007,Björk\n1,NA,Sigur Rós\n", {}),
        ('"user","artist"\n"1","007","Björk"\n"2","NA","Sigur Rós"\n', {}),
        ("Listeners, by user\nExported:,today\n\n" + CLEAN, {"above the header": 2}),
        ("sep=;\n" + CLEAN.replace(",", ";"), {"above the header": 1}),
        (CLEAN.replace("NA", "user,artist\nNA"), {"a repeated header": 1}),
        (CLEAN + "Total,2\n", {"a totals row": 1}),
        (f"```csv\n{CLEAN}```\n", {"above the header": 1, "a code fence": 1}),
    ],
)
def test_ways_of_saving_give_the_same_cells(tmp_path, content, skipped):
    table = table_of(tmp_path, content)
    assert table.cells[list(KNOWN)].to_numpy().tolist() == ROWS
    assert table.skipped == skipped


def test_containers_give_the_same_cells(tmp_path):
    frame = pd.DataFrame(ROWS, columns=KNOWN)
    frame.to_parquet(tmp_path / "renamed.bin")
    with zipfile.ZipFile(tmp_path / "one.zip", "w") as archive:
        archive.writestr("inner/table.csv", CLEAN)
    packed = write(tmp_path, gzip.compress(CLEAN.encode()), "table.csv.gz")
    indexed = frame.set_index("user")
    for source in (frame, indexed, tmp_path / "renamed.bin", tmp_path / "one.zip", packed):
        assert read_table(source, known=KNOWN).cells.to_numpy().tolist() == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_the_option(tmp_path, encoding):
    with pytest.raises(TunegraphError, match=r"line \d.*--encoding"):
        table_of(tmp_path, CLEAN.encode(encoding))
    table = table_of(tmp_path, CLEAN.encode(encoding), encoding=encoding)
    assert table.cells.to_numpy().tolist() == ROWS


@pytest.mark.parametrize("block", [1, 9, 1000])
def test_rows_keep_their_lines_across_blocks(tmp_path, monkeypatch, block):
    monkeypatch.setattr(delimited_rows, "BLOCK_CHARACTERS", block)
    table = table_of(tmp_path, 'Title\nuser,artist\r\na,x\r\n\nb,"y\n\nz"\nc\n\n\nd,w\ne,v')
    assert table.cells["artist"].to_dict() == {3: "x", 5: "y\n\nz", 8: "", 11: "w", 12: "v"}
    assert [note.rpartition(" ")[2] for note in table.notes] == ["8.", "5."]


def test_tabs_with_and_without_quoting(tmp_path):
    for cell in ('"Weird Al" Yankovic', '"""Weird Al"" Yankovic"'):
        table = table_of(tmp_path, f"user\tartist\na\t{cell}\n")
        assert table.cells["artist"].tolist() == ['"Weird Al" Yankovic']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "b,Earth, Wind & Fire\n", "table.csv, line 4: the row has 3 cells"),
        (CLEAN + 'b,"open\nc,swallowed\n', "table.csv, line 4: a cell does not end"),
        (" \n", "is empty"),
        ("PAR1 cut short", "cannot be read as Parquet"),
        ("user,artist" + ",x" * 500, "limit of 500 columns"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(TunegraphError, match=message):
        table_of(tmp_path, content)


def test_typed_columns_are_spelled_as_people_would(tmp_path):
    frame = pd.DataFrame(
        {
            "float": [7.0, None],
            "long": pd.array([2**60 + 1, None], "Int64"),
            "list": [["rock", "pop"], None],
            "time": pd.to_datetime(["2020-03-04 01:00+01:00", None]),
        }
    )
    frame.to_parquet(tmp_path / "typed.parquet")
    for source in (frame, tmp_path / "typed.parquet"):
        table = read_table(source)
        assert table.cells.iloc[0].tolist()[:3] == ["7", str(2**60 + 1), "rock|pop"]
        assert read_times(table, "time").tolist() == [MARCH_4]


@pytest.mark.parametrize(
    ("separator", "values", "expected"),
    [
        (",", ["4.5", "1E+03", "+2", "n/a", ""], [4.5, 1000, 2]),
        (",", ["1,200", "3"], [1200, 3]),
        (";", ["4,5", "1.200", "1,250"], [4.5, 1200, 1.25]),
        (";", ["1 234,5", "1.234.567"], [1234.5, 1234567]),
        ("\t", ["3.667"], [3.667]),
    ],
)
def test_numbers(tmp_path, separator, values, expected):
    assert read_numbers(*column_of(tmp_path, values, separator)).dropna().tolist() == expected


@pytest.mark.parametrize(
    ("value", "message"),
    [("1.200", "thousands or decimals"), ("inf", "not a number"), ("1e999", "too large")],
)
def test_doubtful_numbers_are_refused(tmp_path, value, message):
    with pytest.raises(TunegraphError, match=f"line 3: '{value}'.*{message}"):
        read_numbers(*column_of(tmp_path, ["3", value], ";"))


@pytest.mark.parametrize(
    "values",
    [
        ["2020-03-04"],
        ["2020-03-04T05:30:00+05:30", "2020-03-05 10:00"],
        [MARCH_4],
        [MARCH_4 * 1000],
        ["20200304"],
        ["43894"],
        ["04/03/2020 00:00", "25/03/2020 00:00"],
        ["3/4/20 12:00 AM", "3/25/20 1:00 PM"],
        ["04.03.2020"],
        ["2020/03/04"],
        ["04 Mar 2020 00:00"],
        ["March 4, 2020"],
    ],
)
def test_times(tmp_path, values):
    assert read_times(*column_of(tmp_path, values)).iloc[0] == MARCH_4


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["01/01/2020", "04/03/2020"], "day or month"),
        (["25/03/2020", "03/25/2020"], "month first"),
        (["2020-03-04", "now"], "not a time"),
        (["2020-03-04", "17:30"], "not a time"),
    ],
)
def test_doubtful_times_are_refused(tmp_path, values, message):
    with pytest.raises(TunegraphError, match=f"line 3: .*{message}"):
        read_times(*column_of(tmp_path, values))


def test_pairs_keep_order_and_repeats(tmp_path):
    pairs = read_pairs(write(tmp_path, "artistID\tuserID\n9\t007\n1\t2\n9\t007\n"))
    assert pairs.to_dict("list") == {"user": ["007", "2", "007"], "item": ["9", "1", "9"]}
    assert pairs.attrs["kind"] == "artist"


@pytest.mark.parametrize("content", ["1|7|1\n1|8|0\n", "user,item,listened\n1,7,Yes\n1,8,0.0\n"])
def test_pairs_with_labels(tmp_path, content):
    assert read_pairs(write(tmp_path, content)).to_numpy().tolist() == [
        ["1", "7", 1],
        ["1", "8", 0],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("user,item\n1,\n", "line 2.*is empty"),
        ("user,item,label\n1,2,3\n", "line 2.*not a label"),
        ("who,what\n1,2\n", "no user column"),
    ],
)
def test_bad_pairs_are_refused(tmp_path, content, message):
    with pytest.raises(TunegraphError, match=message):
        read_pairs(write(tmp_path, content))
