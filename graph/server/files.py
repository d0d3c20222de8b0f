"""Flushing, deleting and listing files, and explaining a disk's errors."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tunegraph.graph.errors import TunegraphError


def flush(path: Path) -> None:
    """Put a file's contents, or a folder's entries, on the disk."""
    if os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    """Delete a file or folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def files_in(path: Path) -> list[Path]:
    """The file itself, or all the files under a folder."""
    return [found for found in [path, *sorted(path.rglob("*"))] if found.is_file()]


@contextmanager
def disk_errors(failure: str) -> Iterator[None]:
    """Turn a full disk or a denied permission into our own error, which starts with `failure`."""
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise TunegraphError(
            f"{failure}: {error.strerror or error}{place}. "
            "Check the path, its permissions and the free space, then try again."
        ) from error
