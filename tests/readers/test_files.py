import bz2
import gzip
import lzma
import os
import zipfile

import pyarrow as pa
import pytest

from support.sources import write_file, write_folder, write_zip
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers import files, json_values
from tunegraph.graph.readers.files import MAX_LINE_BYTES, find_member, list_members
from tunegraph.graph.readers.json_values import MAX_JSON_DEPTH, read_json_values


def text_of(path, encoding=None):
    (member,) = list_members(path)
    with member.text(encoding) as stream:
        return stream.read()


def values_of(path):
    return list(read_json_values(list_members(path)[0], None))


@pytest.mark.parametrize("write", [write_folder, write_zip])
def test_members_are_found_at_any_depth_and_hidden_files_are_not(tmp_path, write):
    content = {"a/b/Plays.CSV": "x", "__MACOSX/a/._Plays.CSV": "y", ".DS_Store": "z"}
    members = list_members(write(tmp_path / "data", content))
    assert [member.name for member in members] == ["plays.csv"]
    assert find_member(members, "absent.csv", "PLAYS.csv").read_bytes() == b"x"


def test_two_files_of_one_name_are_refused(tmp_path):
    members = list_members(write_folder(tmp_path, {"a/x.dat": "1", "b/x.dat": "2"}))
    with pytest.raises(TunegraphError, match="only one"):
        find_member(members, "x.dat")


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda data: pa.compress(data, "zstd", asbytes=True)),
    ],
)
def test_compressed_files_are_read_whole_or_refused(tmp_path, suffix, compress):
    text = "".join(f"{number}\n" for number in range(5000))
    packed = compress(text.encode())
    assert text_of(write_file(tmp_path / f"plays.csv.{suffix}", packed)) == text
    with pytest.raises(TunegraphError, match="Cannot read"):
        text_of(write_file(tmp_path / f"cut.csv.{suffix}", packed[:-40]))


def test_a_zip_entry_never_reaches_the_disk(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    archive = write_zip(tmp_path / "inner" / "data.zip", {"../escaped.csv": "x"})
    assert text_of(archive) == "x"
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "inner", archive]


def test_a_cut_zip_is_refused(tmp_path):
    archive = write_zip(tmp_path / "data.zip", {"a.csv": "x" * 100})
    with pytest.raises(TunegraphError, match="complete"):
        list_members(write_file(archive, archive.read_bytes()[:-30]))


def test_what_unpacks_too_far_is_refused(tmp_path):
    lines = b"\n" * (40 << 20)
    with pytest.raises(TunegraphError, match="unpacks to more than"):
        list_members(write_zip(tmp_path / "bomb.zip", {"a.csv": lines}))
    with pytest.raises(TunegraphError, match="unpacks to more than"):
        text_of(write_file(tmp_path / "bomb.csv.gz", gzip.compress(lines)))


def test_an_entry_that_understates_its_size_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "liar.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "x\n" * 100_000)
        archive.infolist()[0].file_size = 10
    with pytest.raises(TunegraphError, match="Cannot read"):
        text_of(tmp_path / "liar.zip")


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_MEMBERS", 2)
    with pytest.raises(TunegraphError, match="more than the limit"):
        list_members(write_folder(tmp_path, dict.fromkeys("abc", "")))


def test_a_line_may_reach_the_limit_but_not_pass_it(tmp_path):
    text = "a\nb\n" + "x" * MAX_LINE_BYTES
    assert text_of(write_file(tmp_path / "a", text + "\nc")) == text + "\nc"
    with pytest.raises(TunegraphError, match="line 3: the line is longer"):
        text_of(write_file(tmp_path / "a", text + "x\nc"))


def test_another_encoding_is_named_and_never_guessed(tmp_path):
    path = write_file(tmp_path / "a.csv", "a\nb\nBjörk\nc\n".encode("cp1252"))
    with pytest.raises(TunegraphError, match=r"line 3: .* --encoding"):
        text_of(path)
    assert "Björk" in text_of(path, "cp1252")


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(TunegraphError, match="no text encoding"):
        text_of(write_file(tmp_path / "a", "x"), encoding)


def test_a_missing_file_and_a_pipe_are_refused(tmp_path):
    with pytest.raises(TunegraphError, match="no file or folder"):
        list_members(tmp_path / "absent")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(TunegraphError, match="pipe"):
        list_members(tmp_path / "pipe")


def test_json_may_reach_the_depth_limit_but_not_pass_it(tmp_path):
    def nested(depth):
        return write_file(tmp_path / "a.json", "[" * depth + '"\\\\", "\\"[[[{"' + "]" * depth)

    assert len(values_of(nested(MAX_JSON_DEPTH))) == 1
    for depth in (MAX_JSON_DEPTH + 1, 1_000_000):
        with pytest.raises(TunegraphError, match="nests deeper"):
            values_of(nested(depth))


def test_a_json_array_may_be_one_long_line_up_to_the_size_limit(tmp_path, monkeypatch):
    path = write_file(tmp_path / "a.json", f'["{"x" * 2 * MAX_LINE_BYTES}"]')
    assert len(values_of(path)) == 1
    monkeypatch.setattr(json_values, "MAX_JSON_BYTES", MAX_LINE_BYTES)
    with pytest.raises(TunegraphError, match="larger than the limit"):
        values_of(path)
