"""The separator and the header of a delimited file, found from its first lines."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from tunegraph.graph.readers.columns import header_key
from tunegraph.graph.readers.text_table import distinct_names

Headerless: TypeAlias = Callable[[list[list[str]]], Sequence[str] | None]
"""Given a file's first rows, the names of its columns if it is a known layout with no header."""

_SEPARATORS = "\t,;|"
_LINES_SEARCHED = 100


@dataclass(frozen=True)
class Layout:
    separator: str
    columns: list[str]
    header_line: int
    """The line that names the columns, counted from 1, or 0 if there is none."""
    lines_above: int = 0
    """How many lines above the header hold any text."""
    quoted: bool = True


def find_layout(head: str, known: Collection[str], headerless: Headerless | None) -> Layout | None:
    """The layout of a file that starts with `head`, or None if there is no text in it.

    The header is the line with the most known names, and else the first line of the usual width.
    """
    lines = io.StringIO(head, newline="").readlines()[:_LINES_SEARCHED]
    keys = set(map(header_key, known))
    splits = [_Split(lines, separator, keys) for separator in _SEPARATORS]
    splits = sorted((split for split in splits if split.rows), key=_Split.fit, reverse=True)
    if not splits:
        return None
    if headerless and splits[0].known_names < 2:
        for split in splits:
            if columns := headerless(list(split.rows.values())):
                # The tab-separated dumps that have no header have no quoting either.
                quoted = split.separator != "\t" or head.startswith('"')
                return Layout(split.separator, list(columns), 0, quoted=quoted)
    return splits[0].layout()


class _Split:
    """The first lines, as one separator divides them."""

    def __init__(self, lines: list[str], separator: str, keys: set[str]) -> None:
        self.separator = separator
        rows = {number: _cells(line, separator) for number, line in enumerate(lines, 1)}
        self.rows = {number: row for number, row in rows.items() if any(row)}
        self._known = {
            number: len(keys.intersection(map(header_key, filter(None, row))))
            for number, row in self.rows.items()
        }
        self.known_names = max(self._known.values(), default=0)
        widths = Counter(len(row) for row in self.rows.values() if len(row) > 1)
        self._width, self._regular_rows = max(widths.items(), key=lambda w: w[1], default=(1, 0))

    def fit(self) -> tuple[int, int]:
        # One known name may well be a title, or a song called "Time".
        return self.known_names if self.known_names > 1 else 0, self._regular_rows

    def layout(self) -> Layout:
        if self.known_names > 1:
            line = max(self._known, key=self._known.__getitem__)
        else:
            line = next(number for number, row in self.rows.items() if len(row) == self._width)
        header = self.rows[line]
        below = [row for number, row in self.rows.items() if number > line]
        if below and all(
            len(row) == len(header) + 1 and row[0] == str(position) and row[-1]
            for position, row in enumerate(below, 1)
        ):
            header = ["", *header]  # R numbers the rows, and gives that column no header.
        above = sum(number < line for number in self.rows)
        return Layout(self.separator, distinct_names(header), line, above)


def _cells(line: str, separator: str) -> list[str]:
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        row = line.split(separator)
    return [cell.strip() for cell in row]
