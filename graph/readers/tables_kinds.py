"""What a plain `item` column holds: tracks, albums, artists or genres."""

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS, KINDS, check_kind
from tunegraph.graph.readers.columns import Columns
from tunegraph.graph.readers.text_table import shown


def settle_kinds(tables: list[Columns], kind: str | None) -> None:
    """Turn every table's item columns into columns of a known kind."""
    check_kind(kind, KINDS)
    named = [k for k in ITEM_KINDS for table in tables if table.has(k) and not table.has("item")]
    plain = [table for table in tables if table.has("item") and "kind" not in table.roles]
    beside = {k for k in ITEM_KINDS for table in plain if table.has(k)}
    # Beside an artist column, an item is something finer than an artist.
    guess = "track" if "track" in beside else next((k for k in named if k not in beside), "track")
    for table in tables:
        if table in plain:
            _rename(table, kind or guess)
            if not kind:
                table.table.note(f"its items are taken to be {guess}s; --kind says otherwise.")
        elif not table.has("item"):
            table.roles.pop("kind", None)
    if kind and not plain:
        tables[0].table.note("--kind is not needed, since the columns give the kinds.")


def spread_by_kind(columns: Columns) -> None:
    """Where a column gives each row's kind, move each item into a column for its kind."""
    if "kind" not in columns.roles:
        return
    table = columns.table
    kinds = table.cells[columns.roles["kind"]].str.lower().str.removesuffix("s")
    table.refuse(
        columns.roles["kind"], ~kinds.isin(KINDS), f"is not a kind. Write {', '.join(KINDS)}."
    )
    for kind in kinds.unique():
        for part, column in _item_columns(columns, kind).items():
            others = columns.cells(f"{kind}_{part}")
            # No real header is padded, so this name is free.
            columns.roles[f"{kind}_{part}"] = spread = f" {kind} {part}"
            items = table.cells[column]
            table.cells[spread] = items.where(kinds == kind, "" if others is None else others)


def _item_columns(columns: Columns, kind: str) -> dict[str, str]:
    """The columns of the items' `id` and `name`. Beside one of its own kind, `item` is an id."""
    parts = {p: columns.roles[f"item_{p}"] for p in ("id", "name") if f"item_{p}" in columns.roles}
    return {"id": parts["name"]} if "id" not in parts and columns.has(kind) else parts


def _rename(columns: Columns, kind: str) -> None:
    parts = _item_columns(columns, kind)
    columns.roles = {r: c for r, c in columns.roles.items() if not r.startswith("item_")}
    for part, column in parts.items():
        if (other := columns.roles.setdefault(f"{kind}_{part}", column)) != column:
            raise TunegraphError(
                f"{columns.table.name}: both {shown(column)} and {shown(other)} could be the "
                f"{kind} {part}. Say what the items are with --kind, or choose one column with "
                f"--column {kind}_{part}=NAME --column item="
            )
