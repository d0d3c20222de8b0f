"""A file, a folder or a zip, seen as named members that are read within limits.

Members are streamed from where they lie. Nothing is unpacked to disk, so a name inside a zip is
never used as a path.
"""

import bz2
import codecs
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from tunegraph.graph.errors import TunegraphError

MAX_LINE_BYTES = 1 << 20
MAX_UNPACKED_BYTES = 16 << 30
MAX_EXPANSION = 300
"""How many times its packed size a zip or a compressed file may be once unpacked."""
MAX_MEMBERS = 100_000

_ALWAYS_ALLOWED_BYTES = 32 << 20
_HEAD_BYTES = 1 << 16
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
# zipfile raises RuntimeError for an encrypted entry or an unknown compression method.
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def _open_zstandard(stream: IO[bytes]) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(stream, "zstd")


_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}


@dataclass(frozen=True)
class Member:
    """One file. Reading it gives its bytes or text, or a `TunegraphError` that names it."""

    path: Path
    """The file on disk, or the zip that holds it."""
    size: int
    """Its size in bytes, before any `.gz` or the like is undone."""
    entry: zipfile.ZipInfo | None = None

    def __str__(self) -> str:
        return f"{self.entry.filename} in {self.path}" if self.entry else str(self.path)

    @property
    def name(self) -> str:
        """The file's own name in lower case, less a suffix such as `.gz`."""
        return self._filename.stem if self.is_compressed else self._filename.name

    @property
    def is_compressed(self) -> bool:
        return self._filename.suffix in _DECOMPRESSORS

    @property
    def _filename(self) -> PurePosixPath:
        return PurePosixPath((self.entry.filename if self.entry else self.path.name).lower())

    @contextmanager
    def open(self, *, limit_lines: bool = True) -> Iterator["io.BufferedReader[_Limited]"]:
        """Stream the unpacked bytes. Turn off `limit_lines` for a format that has no lines."""
        with ExitStack() as opened:
            with _readable(self):
                stream: IO[bytes] = opened.enter_context(self.path.open("rb"))
                if self.entry:
                    archive = opened.enter_context(zipfile.ZipFile(stream))
                    stream = opened.enter_context(archive.open(self.entry))
                if self.is_compressed:
                    stream = opened.enter_context(_DECOMPRESSORS[self._filename.suffix](stream))
            yield io.BufferedReader(_Limited(stream, self, limit_lines), MAX_LINE_BYTES)

    def read_bytes(self) -> bytes:
        """The whole of a binary file."""
        with self.open(limit_lines=False) as stream:
            return stream.read()

    @contextmanager
    def text(self, encoding: str | None = None, *, limit_lines: bool = True) -> Iterator[IO[str]]:
        """Stream the text, as UTF-8 unless told otherwise, with line ends left as they are."""
        codec = _codec(encoding)
        with self.open(limit_lines=limit_lines) as stream:
            try:
                yield io.TextIOWrapper(stream, codec, newline="")
            except UnicodeError as error:
                line = stream.raw.line
                if isinstance(error, UnicodeDecodeError):
                    line -= error.object.count(b"\n", error.start)
                raise TunegraphError(
                    f"{self}, line {line}: this is not {encoding or 'UTF-8'} text. Name the "
                    "file's encoding with --encoding, such as cp1252 or utf-16."
                ) from error

    def head(self, encoding: str | None = None) -> str:
        """The first 64 KB as text, to tell formats apart; bytes that are not text are replaced."""
        with self.open(limit_lines=False) as stream:
            return stream.read(_HEAD_BYTES).decode(_codec(encoding), errors="replace")


def only_member(path: str | os.PathLike[str], advice: str = "Give the path of one.") -> Member:
    """The one file at a path, which may be a folder or an archive."""
    members = list_members(path)
    if len(members) != 1:
        examples = ", ".join(member.name for member in members[:5]) or "nothing"
        raise TunegraphError(f"{path} holds {len(members)} files ({examples}). {advice}")
    return members[0]


def list_members(source: str | os.PathLike[str]) -> list[Member]:
    """A file itself, or the files at any depth of a folder or a zip, less hidden ones."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises on "~nobody")
    with _readable(path):
        if path.is_dir():
            return _at_most(_walk(path), path)
        if not path.exists():
            raise TunegraphError(f"There is no file or folder {path}. Check the path.")
        if not path.is_file():
            raise TunegraphError(f"{path} is a pipe or a device. Save it as a file first.")
        with path.open("rb") as stream:
            is_zip = stream.read(4) in _ZIP_SIGNATURES
        return _zip_members(path) if is_zip else [Member(path, path.stat().st_size)]


def find_member(members: Iterable[Member], *names: str) -> Member | None:
    """The member with the first of these names that occurs, in any letter case."""
    members = list(members)
    for name in names:
        found = [member for member in members if member.name == name.lower()]
        if len(found) > 1:
            raise TunegraphError(
                f"Both {found[0]} and {found[1]} could be meant. Give a folder with only one."
            )
        if found:
            return found[0]
    return None


class _Limited(io.RawIOBase):
    """A stream that ends in an error as soon as it passes a limit."""

    def __init__(self, stream: IO[bytes], member: Member, limit_lines: bool) -> None:
        self.line = 1
        self._stream = stream
        self._member = member
        self._limit_lines = limit_lines
        self._bytes_read = 0
        self._bytes_in_line = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # No chunk is longer than a line may be, so only lines that span chunks need measuring.
        with _readable(self._member):
            chunk = self._stream.read(min(len(buffer), MAX_LINE_BYTES))
        self._bytes_read += len(chunk)
        if self._member.is_compressed:
            packed = self._member.entry.compress_size if self._member.entry else self._member.size
            _check_unpacked_size(self._member, self._bytes_read, packed)
        if self._limit_lines:
            self._measure_lines(chunk)
        self.line += chunk.count(b"\n")
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def _measure_lines(self, chunk: bytes) -> None:
        line_end = b"\n" if b"\n" in chunk else b"\r"
        first, last = chunk.find(line_end), chunk.rfind(line_end)
        self._bytes_in_line += first if first >= 0 else len(chunk)
        if self._bytes_in_line > MAX_LINE_BYTES:
            raise TunegraphError(
                f"{self._member}, line {self.line}: the line is longer than the limit of "
                f"{MAX_LINE_BYTES >> 20} MB. Check that this is the right file."
            )
        if last >= 0:
            self._bytes_in_line = len(chunk) - last - 1


@contextmanager
def _readable(file: Member | Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".") or "it ends early"
        raise TunegraphError(
            f"Cannot read {file}: {cause}. Check that it is complete and that you can open it."
        ) from error


def _codec(encoding: str | None) -> str:
    try:
        name = codecs.lookup(encoding or "utf-8").name
        b"    ".decode(name, errors="replace")  # Refuses codecs, such as hex, that give no text.
    except (LookupError, ValueError) as error:
        raise TunegraphError(
            f"There is no text encoding called {encoding}. Try utf-8, cp1252, latin-1 or utf-16."
        ) from error
    return "utf-8-sig" if name == "utf-8" else name


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _walk(folder: Path) -> Iterator[Member]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for name in sorted(files):
            path = Path(parent, name)
            if not _is_hidden(name) and path.is_file():
                yield Member(path, path.stat().st_size)


def _zip_members(path: Path) -> list[Member]:
    with zipfile.ZipFile(path) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    # zipfile stops at an entry's declared size, so the declared sizes can be trusted.
    _check_unpacked_size(path, sum(entry.file_size for entry in entries), path.stat().st_size)
    visible = (
        Member(path, entry.file_size, entry)
        for entry in entries
        if not entry.filename.endswith("/") and not any(map(_is_hidden, entry.filename.split("/")))
    )
    return _at_most(visible, path)


def _at_most(members: Iterator[Member], path: Path) -> list[Member]:
    listed = [member for _, member in zip(range(MAX_MEMBERS + 1), members, strict=False)]
    if len(listed) > MAX_MEMBERS:
        raise TunegraphError(
            f"{path} holds more than the limit of {MAX_MEMBERS:,} files. Give only the data's own."
        )
    return listed


def _check_unpacked_size(file: Member | Path, unpacked: int, packed: int) -> None:
    if unpacked > min(MAX_UNPACKED_BYTES, max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed)):
        raise TunegraphError(
            f"{file} unpacks to more than the limit, which is {MAX_EXPANSION} times its packed "
            f"size and at most {MAX_UNPACKED_BYTES >> 30} GB. If you trust it, unpack it yourself."
        )
