"""The taxonomy's rows, drawn as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tunegraph.graph.text import printable
from tunegraph.recommender.terminal.options import FormatName
from tunegraph.recommender.terminal.results import print_lines, show

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class _Branch:
    text: str
    hidden: int = 0
    twigs: list["_Branch"] = field(default_factory=list)


def show_tree(rows: "pd.DataFrame", format: FormatName, output: Path | None) -> None:
    if format == "table" and output is None:
        print_lines(tree_lines(rows))
    else:
        show(rows, format, output)


def tree_lines(rows: "pd.DataFrame") -> Iterator[str]:
    """Draw rows that stand in the order of the tree, each parent before its children."""
    top = _Branch("")
    ancestors = [top]
    for row in rows.to_dict("records"):
        branch = _Branch(_caption(row), row["not_shown"])
        del ancestors[row["depth"] + 1 :]
        ancestors[-1].twigs.append(branch)
        ancestors.append(branch)
    for root in top.twigs:
        yield root.text
        yield from _below(root, "")


def _caption(row: dict[Any, Any]) -> str:
    count = row["listeners"]
    has_audience = count and row["kind"] != "genre"
    listeners = f", {count:,} listener{'' if count == 1 else 's'}" if has_audience else ""
    return f"{printable(row['name'])}  ({row['kind']}{listeners})"


def _below(branch: _Branch, indent: str) -> Iterator[str]:
    twigs = branch.twigs + ([_Branch(f"and {branch.hidden:,} more")] if branch.hidden else [])
    for twig in twigs:
        is_last = twig is twigs[-1]
        yield f"{indent}{'└─ ' if is_last else '├─ '}{twig.text}"
        yield from _below(twig, indent + ("   " if is_last else "│  "))
