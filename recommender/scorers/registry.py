"""Every method, found by looking through this package."""

import difflib
import importlib
import pkgutil
from functools import cache

from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender import scorers
from tunegraph.recommender.scorers.method import Method


@cache
def all_methods() -> dict[str, Method]:
    """Every method by name, in alphabetical order."""
    found: list[Method] = []
    for module in pkgutil.iter_modules(scorers.__path__, f"{scorers.__name__}."):
        found += getattr(importlib.import_module(module.name), "METHODS", [])
    return {method.name: method for method in sorted(found, key=lambda method: method.name)}


def find_method(name: str) -> Method:
    methods = all_methods()
    if name not in methods:
        near = difflib.get_close_matches(name, methods)
        hint = f"Did you mean {' or '.join(near)}? " if near else ""
        raise TunegraphError(f"There is no method {name!r}. {hint}`tunegraph methods` lists them.")
    return methods[name]
