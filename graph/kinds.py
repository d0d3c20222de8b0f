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


def check_kind(kind: str | None) -> tuple[str, ...]:
    """The one kind of item that was asked for, or all of them if none was."""
    if kind is None:
        return ITEM_KINDS
    if kind not in ITEM_KINDS:
        raise TunegraphError(f"There is no kind {kind!r}. Choose artist, album or track.")
    return (kind,)
