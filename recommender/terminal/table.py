"""Results as a table of plain text.

Long text wraps and a wide table is cut into blocks of columns, so that nothing is ever cropped.
"""

import math
import statistics
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tunegraph.graph.text import printable
from tunegraph.recommender.terminal.cells import as_text, values_of

if TYPE_CHECKING:
    import pandas as pd

_GAP = "  "
_BULLET = "      - "
_NARROWEST_TEXT = 24
_NEVER_WRAPPED = ("id", "user", "method", "query")
_FIGURES_SHOWN = 4


@dataclass(frozen=True)
class Layout:
    caption: Sequence[str] = ()
    """Columns that move above the table when all rows agree on them."""
    beneath: Sequence[str] = ()
    """Columns of texts, or of lists of them, which get a line each under their row."""
    upright: bool = False
    """Give each column a line, as suits a single row."""


@dataclass
class _Column:
    name: str
    cells: list[str]
    is_figures: bool
    width: int

    @property
    def slack(self) -> int:
        """By how much wrapping could narrow the column."""
        if self.is_figures or self.name in _NEVER_WRAPPED or self.name.endswith("_id"):
            return 0
        return max(self.width - max(_NARROWEST_TEXT, _width(self.name)), 0)

    def padded(self, text: str) -> str:
        padding = " " * (self.width - _width(text))
        return padding + text if self.is_figures else text + padding

    def lines(self, row: int) -> list[str]:
        cell = self.cells[row]
        return [cell] if _width(cell) <= self.width else _wrap(cell, self.width)


def table_lines(rows: "pd.DataFrame", layout: Layout, width: int | None) -> Iterator[str]:
    """The lines of a table. With no `width`, as for a pipe, each row stays on one line."""
    if layout.upright:
        yield from _upright_lines(rows)
        return
    agreed = [n for n in layout.caption if n in rows and rows[n].nunique(dropna=False) == 1]
    if facts := [f"{n}: {value}" for n in agreed if (value := values_of(rows[n])[0]) is not None]:
        yield printable(", ".join(facts))
    beneath = [name for name in layout.beneath if name in rows]
    notes = [values_of(rows[name]) for name in beneath]
    columns = [
        _column(str(name), values_of(values))
        for name, values in rows.items()
        if name not in (*agreed, *beneath)
    ]
    blocks = [columns] if width is None else _fit(columns, width)
    for block in blocks:
        if block is not blocks[0]:
            yield ""
        yield _line(block, [column.name for column in block])
        yield _line(block, ["-" * column.width for column in block])
        for row in range(len(rows)):
            cells = [column.lines(row) for column in block]
            for line in range(max(map(len, cells))):
                yield _line(block, [cell[line] if line < len(cell) else "" for cell in cells])
            if block is blocks[0]:
                for column in notes:
                    yield from _note_lines(column[row], width)


def _upright_lines(rows: "pd.DataFrame") -> Iterator[str]:
    columns = [_column(str(name), values_of(values)) for name, values in rows.items()]
    width = max(_width(column.name) for column in columns)
    for column in columns:
        if any(column.cells):
            yield _GAP.join([column.name.ljust(width), *column.cells])


def _column(name: str, values: list[Any]) -> _Column:
    present = [value for value in values if value is not None]
    is_figures = bool(present) and all(type(value) in (int, float) for value in present)
    decimals = _decimals([v for v in present if isinstance(v, float) and math.isfinite(v)])
    cells = [
        _figure(value, decimals) if isinstance(value, float) else printable(as_text(value))
        for value in values
    ]
    name = printable(name)
    return _Column(name, cells, is_figures, max(map(_width, [name, *cells])))


def _decimals(figures: list[float]) -> int:
    """As few decimal places as show the figures exactly, up to four digits of a typical one."""
    typical = statistics.median_high(map(abs, figures or [0.0]))
    most = max(_FIGURES_SHOWN - len(str(int(typical)).lstrip("0")), 2)
    return next((n for n in range(most) if all(round(f, n) == f for f in figures)), most)


def _figure(value: float, decimals: int) -> str:
    would_vanish = value != 0 and round(value, decimals) == 0
    return f"{value:.1e}" if would_vanish else f"{value:.{decimals}f}"


def _fit(columns: list[_Column], width: int) -> list[list[_Column]]:
    """Narrow the widest texts until the table fits, or else repeat the first column in blocks."""
    first, *rest = columns
    blocks = [[first]]
    for column in rest:
        block = [*blocks[-1], column]
        if len(block) > 2 and _span(block) - sum(c.slack for c in block) > width:
            blocks.append([first, column])
        else:
            blocks[-1] = block
    for block in blocks:
        while _span(block) > width and (loosest := max(block, key=lambda c: c.slack)).slack:
            loosest.width -= 1
    return blocks


def _span(columns: list[_Column]) -> int:
    return sum(column.width for column in columns) + len(_GAP) * (len(columns) - 1)


def _line(columns: list[_Column], texts: list[str]) -> str:
    return _GAP.join(c.padded(text) for c, text in zip(columns, texts, strict=True)).rstrip()


def _note_lines(notes: str | list[str] | None, width: int | None) -> Iterator[str]:
    for note in filter(None, notes if isinstance(notes, list) else [notes]):
        text = printable(note)
        lines = _wrap(text, max(width - len(_BULLET), _NARROWEST_TEXT)) if width else [text]
        yield _BULLET + lines[0]
        yield from (" " * len(_BULLET) + line for line in lines[1:])


def _wrap(text: str, width: int) -> list[str]:
    """Break at spaces. `textwrap` counts characters, so wide ones need a second try."""
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    if any(_width(line) > width for line in lines):
        lines = textwrap.wrap(text, width // 2, break_on_hyphens=False)
    return lines or [""]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
