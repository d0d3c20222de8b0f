"""A table as text cells that remember their lines, whatever it was read from."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tunegraph.graph.errors import TunegraphError

_PADDING = " \t\r\n\0\ufeff\u200b\u3000"
_SHOWN_CHARACTERS = 60


@dataclass
class TextTable:
    """Trimmed text, "" where a cell is empty, indexed by line number."""

    name: str
    cells: pd.DataFrame
    separator: str | None = None
    """None for Parquet and DataFrames, which have rows in place of lines."""
    notes: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str) -> "TextTable":
        """Spell out typed columns. Missing values become empty, and lists are joined by `|`."""
        if any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        cells = {}
        for header, (_, column) in zip(distinct_names(frame.columns), frame.items(), strict=True):
            try:
                cells[header] = tidy(_spell(column))
            except (pa.ArrowException, ValueError) as error:
                raise TunegraphError(
                    f"{name}: the column {shown(header)} cannot be read as text. Leave it out."
                ) from error
        return cls(name, text_frame(pa.table(cells), np.arange(1, len(frame) + 1)))

    def error(self, line: object, problem: str) -> TunegraphError:
        unit = "line" if self.separator else "row"
        return TunegraphError(f"{self.name}, {unit} {line}: {problem}")

    def refuse(self, column: str, is_bad: pd.Series, problem: str) -> None:
        """Raise for the first marked cell, if any. The problem's text follows the cell's."""
        if is_bad.any():
            line = is_bad.index[int(is_bad.argmax())]
            value = shown(self.cells[column].loc[line])
            raise self.error(line, f"{value} in the column {shown(column)} {problem}")

    def skip(self, rows: pd.Series, cause: str) -> None:
        """Leave out the marked rows, and count them."""
        if rows.any():
            self.skipped[cause] += int(rows.sum())
            self.cells = self.cells[~rows]

    def note(self, sentence: str) -> None:
        self.notes.append(f"{self.name}: {sentence}")


def shown(text: str) -> str:
    """A user's text, quoted and cut short, for a message."""
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def distinct_names(headers: Iterable[object]) -> list[str]:
    """Column names as trimmed text, where a repeat gains its position: `user (2)`."""
    names: dict[str, None] = {}
    for position, header in enumerate(headers, 1):
        name = _plain(str(header)).strip(_PADDING) or f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def tidy(texts: pa.Array) -> pa.Array:
    """Trim cells, and give one spelling to those that differ only invisibly."""
    texts = texts.cast(pa.large_string()).fill_null("")
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    beyond_ascii = pc.invert(pc.string_is_ascii(texts))
    if pc.any(beyond_ascii).as_py():
        encoded = texts.filter(beyond_ascii).dictionary_encode()
        plain = pa.array(map(_plain, encoded.dictionary.to_pylist()), texts.type)
        texts = pc.replace_with_mask(texts, beyond_ascii, plain.take(encoded.indices))
    return pc.utf8_trim(texts, _PADDING)


def text_frame(table: pa.Table, lines: Sequence[int] | np.ndarray) -> pd.DataFrame:
    columns = {name: pd.array(table[name], dtype="str") for name in table.column_names}
    return pd.DataFrame(columns, index=pd.Index(lines, name="line"), copy=False)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _spell(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "f":
        # pandas turns whole numbers into floats when one is missing, but the id 7 is not "7.0".
        present = column.dropna()
        if (present.abs() < 2**63).all() and (present % 1 == 0).all():
            column = column.astype("Int64")
    elif column.dtype == object:
        column = column.map(_join, na_action="ignore")
    elif isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert(None)
    if column.dtype.kind in "iufM":
        return pa.array(column, from_pandas=True)
    return pa.array(column.astype("str"))


def _join(value: object) -> str:
    if isinstance(value, list | tuple | set | np.ndarray):
        return "|".join(str(part) for part in value if part is not None)
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
