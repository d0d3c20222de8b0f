"""The backup file: a zip of a home's store, models, histories and latest evaluation.

Neo4j's `system` database, which knows the password, is left out and made anew on restoring.
"""

import json
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tunegraph.graph.atomic import remove_drafts, replacing
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.progress import step
from tunegraph.graph.server import swap
from tunegraph.graph.server.files import files_in
from tunegraph.graph.server.instance import Instance
from tunegraph.graph.server.jars import NEO4J_VERSION

FORMAT = 1
MANIFEST = "tunegraph-backup.json"

_MANIFEST_BYTES = 4096
_CHUNK_BYTES = 2**20


def write(home: Home, file: Path) -> None:
    """Back up a home whose server is stopped. `file` appears whole or not at all."""
    paths = [path for part in _parts(home) for path in files_in(part)]
    manifest = {"format": FORMAT, "neo4j": NEO4J_VERSION, "files": len(paths)}
    remove_drafts(file)
    with (
        replacing(file, private=True) as draft,  # It holds people's listening.
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        step("Writing the backup", sum(path.stat().st_size for path in paths)) as advance,
    ):
        archive.writestr(MANIFEST, json.dumps(manifest))
        for path in paths:
            name = path.relative_to(home.path).as_posix()
            with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                _copy(source, target, advance)


def check_target(home: Home, file: Path) -> None:
    """Refuse to write over anything but an earlier backup, or where a restore would erase it."""
    if any(file.is_relative_to(part) for part in [home.server, *_parts(home)]):
        raise TunegraphError(f"{file} is inside what is being backed up. Choose another place.")
    if not file.parent.is_dir():
        raise TunegraphError(f"There is no folder {file.parent}. Create it, or choose another.")
    if file.exists():
        try:
            check(file)
        except TunegraphError as error:
            raise TunegraphError(
                f"{file} exists and is not an earlier backup. Choose another name."
            ) from error


def check(file: Path) -> None:
    """Refuse a file that is not a backup which this release can read."""
    with _opened(file):
        pass


def unpack(file: Path, home: Home) -> None:
    """Fill an empty home from a backup."""
    with _opened(file) as archive:
        entries = [entry for entry in archive.infolist() if entry.filename != MANIFEST]
        paths = [_place(entry.filename, home) for entry in entries]
        size = sum(entry.file_size for entry in entries)
        if size > (free := shutil.disk_usage(home.path).free):
            raise TunegraphError(
                f"{file} unpacks to {size / 1e6:,.0f} MB, but the home's disk has "
                f"{free / 1e6:,.0f} MB free. Make room and try again."
            )
        with step("Unpacking the backup", size) as advance:
            for entry, path in zip(entries, paths, strict=True):
                path.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, path.open("wb") as target:
                    _copy(source, target, advance)
        if not Instance(home.server).store_bytes():
            raise ValueError("it holds no store")


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    """The archive. Damage that shows while it is open becomes our own error."""
    if not file.is_file():
        raise TunegraphError(f"There is no file {file}. Name one that `db backup` wrote.")
    try:
        with zipfile.ZipFile(file) as archive:
            if not all(map(_is_readable, archive.infolist())):
                raise ValueError("its table of contents is wrong")
            with archive.open(MANIFEST) as source:
                manifest = json.loads(source.read(_MANIFEST_BYTES))
            if manifest["format"] > FORMAT:
                raise TunegraphError(
                    f"{file} has backup format {manifest['format']}, and this release reads "
                    f"format {FORMAT}. Upgrade tunegraph to restore it."
                )
            if manifest["files"] != len(archive.infolist()) - 1:
                raise ValueError("its files are not those that it lists")
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise TunegraphError(
            f"{file} is damaged or is not a tunegraph backup: {error}. "
            "Nothing was changed. Restore another copy."
        ) from error


def _is_readable(entry: zipfile.ZipInfo) -> bool:
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return entry.header_offset >= 0 and entry.compress_type in methods


def _parts(home: Home) -> list[Path]:
    return Instance(home.server).database_folders() + swap.beside_the_store(home)


def _place(name: str, home: Home) -> Path:
    path = (home.path / name).resolve()
    if not any(path.is_relative_to(part.resolve()) for part in _parts(home)):
        raise ValueError(f"the entry {name!r} does not belong in one")
    return path


def _copy(source: IO[bytes], target: IO[bytes], advance: Callable[[float], None]) -> None:
    while chunk := source.read(_CHUNK_BYTES):
        advance(target.write(chunk))
