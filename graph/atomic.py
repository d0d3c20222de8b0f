"""Files that appear whole or not at all."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.server.files import disk_errors, flush


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a draft to write, which takes the file's place only if the block succeeds.

    A link stays, and the file that it leads to is replaced. Only its owner can read a `private`
    file.
    """
    with disk_errors(f"Cannot write {path}"):
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(path.stat().st_mode):
                raise TunegraphError(
                    f"Cannot write {path}: it is not a regular file. Name a file, or a new path."
                )
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.partial")
        try:
            if private:
                draft.touch(mode=0o600)
            yield draft
            flush(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        flush(target.parent)


def write_private(path: Path, text: str) -> None:
    """Replace a file at once with one that only its owner can read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, private=True) as draft:
        draft.write_text(text, encoding="utf-8")


def remove_drafts(path: Path) -> None:
    """Delete what killed writers of this file left behind. No other may be at work on it."""
    target = path.resolve()
    for draft in target.parent.glob(".*.partial"):
        if re.fullmatch(rf"\.{re.escape(target.name)}\.\d+\.partial", draft.name):
            draft.unlink(missing_ok=True)
