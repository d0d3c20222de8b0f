"""Refusing settings that a method cannot work with."""

from tunegraph.graph.errors import TunegraphError


def require_at_least(least: float, scorer: object, *names: str) -> None:
    for name in names:
        value = getattr(scorer, name)
        if not least <= value < float("inf"):
            raise TunegraphError(f"The setting {name} must be {least} or more, not {value}.")
