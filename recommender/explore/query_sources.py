"""Where a query's text comes from: the caller, a file, or the bundled analyses."""

import difflib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tunegraph import cypher
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.lookup import find_item, find_user

if TYPE_CHECKING:
    from tunegraph.graph.database import Reader

_FOLDER = "analyses"


def analysis_names() -> list[str]:
    return [name.removeprefix(f"{_FOLDER}/") for name in cypher.names(_FOLDER)]


def analysis_text(name: str) -> str:
    return cypher.text(f"{_FOLDER}/{name}")


def analysis_summary(name: str) -> str:
    return cypher.summary(f"{_FOLDER}/{name}")


def analysis_defaults(name: str) -> dict[str, int | None]:
    """The parameters in an analysis's header: whole numbers, and null where it picks a node."""
    entries = re.findall(r"(\w+): (\w+)", cypher.example_parameters(f"{_FOLDER}/{name}"))
    return {parameter: json.loads(value) for parameter, value in entries}


def analysis_parameters(reader: "Reader", name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults with the given values, in which names have become ids."""
    parameters: dict[str, Any] = dict(analysis_defaults(name))
    for parameter, value in given.items():
        if parameter not in parameters:
            takes = ", ".join(parameters) or "none"
            raise TunegraphError(f"{name} has no parameter {parameter!r}. It takes {takes}.")
        if value is None:
            continue
        if parameters[parameter] is not None:
            parameters[parameter] = _whole_number(parameter, str(value))
        elif (kind := parameter.removeprefix("other_")) == "user":
            parameters[parameter] = find_user(reader, str(value))
        else:
            parameters[parameter] = find_item(reader, str(value), (kind,)).id
    return parameters


def own_text(source: str | Path) -> str:
    """The Cypher in a file or a text that names no analysis."""
    text = decoded(source.read_bytes(), str(source)) if isinstance(source, Path) else source
    if not text.strip():
        raise TunegraphError("The query is empty. `tunegraph query --list` shows bundled ones.")
    if re.fullmatch(r"[\w./-]+", text):
        near = difflib.get_close_matches(text, analysis_names())
        hint = f"Did you mean {' or '.join(near)}? " if near else ""
        raise TunegraphError(
            f"There is no bundled query or file {text!r}. "
            f"{hint}`tunegraph query --list` shows the bundled ones."
        )
    return text


def decoded(content: bytes, origin: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise TunegraphError(f"{origin} is not UTF-8 text. Save the query as UTF-8.") from None


def _whole_number(parameter: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise TunegraphError(f"The parameter {parameter} takes a whole number, not {text!r}.")
    return int(text)
