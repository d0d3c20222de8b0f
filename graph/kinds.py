"""The kinds of node in the catalogue."""

from typing import Literal, get_args

Kind = Literal["track", "album", "artist", "genre"]

KINDS: tuple[Kind, ...] = get_args(Kind)
"""Finest first."""

ITEM_KINDS = KINDS[:3]
"""What can be played, tagged and recommended. A genre can only be rated."""

LABELS: dict[str, str] = {kind: kind.capitalize() for kind in KINDS}

LINK_TYPES: dict[str, str] = {"album": "ON_ALBUM", "artist": "BY", "genre": "IN_GENRE"}
"""The relationship that leads to a parent of each kind."""
