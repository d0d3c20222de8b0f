"""Limits on the values that every way of bringing in data shares."""

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.text import printable

MAX_PLAYS = 10**9
"""In one row or one change. It keeps every sum far from overflow."""

MAX_CHOSEN_NAME_CHARACTERS = 200


def check_name(name: str, what: str) -> None:
    """Refuse a name that a person chose for a user or a tag, if it could not be typed again."""
    if name != printable(name).strip() or not 0 < len(name) <= MAX_CHOSEN_NAME_CHARACTERS:
        raise TunegraphError(
            f"A {what} needs a name of 1 to {MAX_CHOSEN_NAME_CHARACTERS} characters, with no "
            "control characters in it and no spaces around it."
        )
