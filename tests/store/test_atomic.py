"""Writing a file whole, and only where a file belongs."""

import os

import pytest

from tunegraph.graph.atomic import remove_drafts, replacing, write_private
from tunegraph.graph.errors import TunegraphError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and file modes")


@pytest.mark.parametrize("name", ["pipe", "link", "folder"])
def test_what_is_not_a_regular_file_is_refused_and_left(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    (tmp_path / "folder").mkdir()
    with pytest.raises(TunegraphError, match="not a regular file"):
        write_private(tmp_path / name, "new")
    assert (tmp_path / "link").is_fifo()
    assert len(list(tmp_path.iterdir())) == 3


def test_a_link_stays_and_its_file_is_replaced(tmp_path):
    (file := tmp_path / "file").write_text("old")
    (link := tmp_path / "link").symlink_to(file)
    write_private(link, "new")
    assert link.is_symlink()
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    (file := tmp_path / "file").write_text("old")

    def fail():
        with replacing(file) as draft:
            draft.write_text("half")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_only_the_files_own_drafts_are_removed(tmp_path):
    for name in (".a.12.partial", ".a.zip.12.partial"):
        (tmp_path / name).touch()
    remove_drafts(tmp_path / "a")
    assert [path.name for path in tmp_path.iterdir()] == [".a.zip.12.partial"]
