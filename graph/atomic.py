"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tunegraph.graph.server.files import disk_errors, flush


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the file's place only if the block succeeds."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")
    with disk_errors(f"Cannot write {path}"):
        try:
            yield draft
            flush(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
