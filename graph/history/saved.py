"""The plays that a home keeps: one Parquet file a person, replaced whole or not at all."""

import hashlib
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from tunegraph.graph.atomic import remove_drafts, replacing
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.readers.plays import COLUMNS
from tunegraph.graph.server.files import disk_errors, flush

FORMAT = 1

_FORMAT_KEY, _USER_KEY = b"tunegraph.format", b"tunegraph.user"


def saved_histories(home: Home) -> dict[str, pd.DataFrame]:
    """Each person's plays."""
    return dict(map(_read, sorted(home.histories.glob("*.parquet"))))


def saved_plays(home: Home, user: str) -> pd.DataFrame:
    """One person's plays, which may be none."""
    path = _path(home, user)
    return _read(path)[1] if path.exists() else pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)


def save_plays(home: Home, user: str, plays: pd.DataFrame) -> None:
    """Put a person's plays on the disk for good. Hold the home's write lock."""
    path = _path(home, user)
    table = pa.Table.from_pandas(plays[list(COLUMNS)], preserve_index=False)
    table = table.replace_schema_metadata({_FORMAT_KEY: str(FORMAT), _USER_KEY: user})
    with disk_errors("Cannot save the listening history"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        remove_drafts(path)
        with replacing(path, private=True) as draft, draft.open("wb") as file:
            pyarrow.parquet.write_table(table, file, write_page_checksum=True)
        flush(home.path)


def forget_history(home: Home, user: str) -> None:
    """Delete a person's plays from the home, if it has any."""
    path = _path(home, user)
    if path.parent.is_dir():
        with disk_errors("Cannot delete the listening history"):
            path.unlink(missing_ok=True)
            remove_drafts(path)
            flush(path.parent)


def _path(home: Home, user: str) -> Path:
    """Named by a hash, since a user's name may be anything and some disks ignore case."""
    digest = hashlib.sha256(user.encode(errors="backslashreplace")).hexdigest()
    return home.histories / f"{digest[:32]}.parquet"


def _read(path: Path) -> tuple[str, pd.DataFrame]:
    try:
        with path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream, page_checksum_verification=True)
            metadata = file.schema_arrow.metadata or {}
            if (version := int(metadata[_FORMAT_KEY])) > FORMAT:
                raise TunegraphError(
                    f"The listening history {path} has format {version}, and this release reads "
                    f"format {FORMAT}. It was left untouched. Upgrade tunegraph to open it."
                )
            plays = file.read().to_pandas()[list(COLUMNS)].astype(COLUMNS)
        return metadata[_USER_KEY].decode(), plays
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise TunegraphError(
            f"The listening history {path} is corrupt or unreadable. It was left untouched. "
            "Restore a backup, or move the file out of the home and load the export again."
        ) from error
