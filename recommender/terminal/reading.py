"""Values from the text of a command line, and checks of how its options combine."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import typer

from tunegraph.graph.address import Address
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.text import printable
from tunegraph.recommender.explore.query_sources import analysis_names, decoded


def pairs(assignments: Iterable[str] | None, flag: str) -> dict[str, str]:
    """The `NAME=VALUE` texts of a repeated option."""
    found = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not (name and equals):
            raise TunegraphError(f'{flag} takes NAME=VALUE, and "{assignment}" is not that.')
        found[name] = value
    return found


def parameters(assignments: Iterable[str] | None) -> dict[str, object]:
    """Cypher parameters. `NAME=TEXT` is always text, since ids are; `NAME:=JSON` is any value."""
    found: dict[str, object] = {}
    for name, value in pairs(assignments, "--param").items():
        try:
            found[name.removesuffix(":")] = json.loads(value) if name.endswith(":") else value
        except (ValueError, RecursionError):
            raise TunegraphError(
                f"The value in --param {name}={value} is not JSON. For text, use = in place of :=."
            ) from None
    return found


def accuracies(assignments: Iterable[str] | None) -> dict[str | os.PathLike[str], float] | None:
    """The `FILE=ACCURACY` texts of `--submission`."""
    found: dict[str | os.PathLike[str], float] = {}
    for assignment in assignments or ():
        file, _, accuracy = assignment.rpartition("=")
        try:
            found[Path(file)] = float(accuracy if file else "")
        except ValueError:
            raise TunegraphError(
                f'--submission takes FILE=ACCURACY, such as first.csv=0.85, not "{assignment}".'
            ) from None
    return found or None


def query(argument: str | None) -> str | Path:
    """Standard input's text for `-` or no argument, a file's path, or else the argument itself."""
    if argument is None and sys.stdin.isatty():
        raise TunegraphError("Give Cypher, a file, or a name from `tunegraph query --list`.")
    if argument is None or argument == "-":
        return decoded(sys.stdin.buffer.read(), "Standard input")
    # Unlike `Path.is_file`, this accepts a text that is too long to be a file's name.
    is_file = os.path.isfile(argument) and argument not in analysis_names()  # noqa: PTH113
    is_one_word = len(argument.split()) == 1
    return Path(argument) if is_file or (is_one_word and argument.endswith(".cypher")) else argument


def refuse(reason: str, **given: object) -> None:
    """Fail if any of these options was given, rather than ignore it."""
    names = ["set" if name == "settings" else name for name, value in given.items() if value]
    flags = " and ".join(f"--{name.replace('_', '-')}" for name in names)
    require(not flags, f"{flags} cannot be used {reason}.")


def require(condition: bool, message: str) -> None:
    if not condition:
        raise TunegraphError(message)


def required(path: str | None, message: str) -> str:
    if path is None:
        raise TunegraphError(message)
    return path


def confirm_replacing(home: Path, server: Address | None = None, *, needed: bool) -> None:
    """At a terminal, ask before the data of a home, or of the user's own server, is replaced."""
    if needed and sys.stdin.isatty():
        where = f" in the Neo4j server at {server.place}," if server else ""
        question = f"Replace the data{where} and the models of {home}?"
        typer.confirm(printable(question), abort=True, err=True)
