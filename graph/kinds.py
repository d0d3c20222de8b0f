"""The kinds of node in the catalogue."""

from typing import Literal, get_args

from tunegraph.graph.errors import TunegraphError

Kind = Literal["track", "album", "artist", "genre"]

KINDS: tuple[Kind, ...] = get_args(Kind)
"""Finest first."""

ITEM_KINDS = KINDS[:3]
"""What can be played, tagged and recommended. A genre can only be rated."""

LABELS: dict[str, str] = {kind: kind.capitalize() for kind in KINDS}

LINK_TYPES: dict[str, str] = {"album": "ON_ALBUM", "artist": "BY", "genre": "IN_GENRE"}
"""The relationship that leads to a parent of each kind."""


def check_kind(kind: str | None, allowed: tuple[str, ...] = ITEM_KINDS) -> tuple[str, ...]:
    """The one kind that was asked for, or all that are allowed if none was."""
    if kind is None:
        return allowed
    if kind not in allowed:
        first, *others = allowed
        choices = f"{', '.join(reversed(others))} or {first}" if others else first
        raise TunegraphError(f"There is no kind {kind!r}. Choose {choices}.")
    return (kind,)
