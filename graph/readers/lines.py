"""Text files without quoting, as arrays of lines that remember their line numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.files import Member

_CHUNK_CHARACTERS = 1 << 23
_SHOWN_CHARACTERS = 60
_NUMBER = r"^\d{1,15}(\.\d\d?)?$"  # Three digits after a point could be thousands.


@dataclass(frozen=True)
class Lines:
    """Some lines of a file. `expected` is always what a line should be, in words for an error."""

    member: Member
    text: pa.Array
    numbers: Ints

    @classmethod
    def join(cls, member: Member, parts: list["Lines"]) -> "Lines":
        text = pa.chunked_array([part.text for part in parts], pa.string()).combine_chunks()
        numbers = np.concatenate([np.empty(0, np.int64), *(part.numbers for part in parts)])
        return cls(member, text, numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, chosen: Mask | slice) -> "Lines":
        text = self.text[chosen] if isinstance(chosen, slice) else self.text.filter(chosen)
        return Lines(self.member, text, self.numbers[chosen])

    def containing(self, text: str) -> Mask:
        return np.asarray(pc.match_substring(self.text, text))

    def fields(
        self, separator: str, count: int, expected: str, *, allow_more: bool = False
    ) -> list[pa.Array]:
        """The first `count` fields of every line, column by column."""
        values, offsets = self._split(separator)
        found = np.diff(offsets)
        self.require(found >= count if allow_more else found == count, expected)
        return [values.take(offsets[:-1] + position) for position in range(count)]

    def further_fields(self, separator: str, after: int) -> tuple[Ints, pa.Array]:
        """Every field past the first few, each with the position of its line."""
        values, offsets = self._split(separator)
        line = np.repeat(np.arange(len(self)), np.diff(offsets))
        further = np.arange(len(values)) - offsets[line] >= after
        return line[further], values.filter(further)

    def to_numbers(self, field: pa.Array, expected: str, *, most: float, whole: bool) -> Floats:
        """A field as numbers from 0 to `most`."""
        if not pc.all(pc.ascii_is_decimal(field), min_count=0).as_py():
            self.require(pc.match_substring_regex(field, _NUMBER), expected)
        numbers: Floats = field.cast(pa.float64()).to_numpy()
        self.require(numbers <= most, expected)
        if whole:
            self.require(numbers == np.floor(numbers), expected)
        return numbers

    def require(self, holds: Any, expected: str) -> None:
        """Refuse the first line for which something does not hold."""
        if not (holds := np.asarray(holds)).all():
            self.refuse(int(holds.argmin()), expected)

    def refuse(self, position: int, expected: str) -> NoReturn:
        found = self.text[position].as_py()
        shown = repr(found[:_SHOWN_CHARACTERS]) + "..." * (len(found) > _SHOWN_CHARACTERS)
        raise TunegraphError(
            f"{self.member}, line {self.numbers[position]}: expected {expected}, but found "
            f"{shown}. Correct the line, or get a fresh copy of the file."
        )

    def _split(self, separator: str) -> tuple[pa.Array, Ints]:
        split = pc.split_pattern(self.text, separator)
        return pc.ascii_trim_whitespace(split.values), split.offsets.to_numpy()


def stream_lines(member: Member, encoding: str | None = None) -> Iterator[Lines]:
    """A file's lines, a few megabytes at a time, less blank ones."""
    first = 1
    with member.text(encoding) as stream:
        while chunk := stream.read(_CHUNK_CHARACTERS) + stream.readline():
            if "\r" in chunk:
                chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
            text = pc.split_pattern(pa.array([chunk.removesuffix("\n")]), "\n").values
            text = pc.ascii_rtrim_whitespace(text)
            yield Lines(member, text, np.arange(first, first + len(text)))[is_filled(text)]
            first += len(text)


def read_lines(member: Member, encoding: str | None = None) -> Lines:
    """All of a file's lines, less blank ones."""
    return Lines.join(member, list(stream_lines(member, encoding)))


def is_filled(field: pa.Array) -> Mask:
    filled: Mask = pc.binary_length(field).to_numpy() > 0
    return filled


def as_series(field: pa.Array) -> "pd.Series[str]":
    series: pd.Series[str] = field.to_pandas().astype("str")
    return series
