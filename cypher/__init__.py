"""The Cypher files, one query each.

A file opens with `//` lines: a summary, any detail, and `// :param {...}` with example parameters.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_DYNAMIC_NAME = re.compile(r"\$\(\$(\w+)\)")


def names(folder: str) -> list[str]:
    """The queries in a folder, such as `rules/friends` in `rules`."""
    return sorted(f"{folder}/{path.stem}" for path in (_FOLDER / folder).glob("*.cypher"))


@cache
def text(name: str) -> str:
    """A query as its file has it."""
    return (_FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def summary(name: str) -> str:
    """The first line of a query's header."""
    return text(name).partition("\n")[0].removeprefix("//").strip()


def example_parameters(name: str) -> str:
    """The Cypher map that a query's header gives as its parameters."""
    found = re.search(r"^// :param (\{.*\})$", text(name), re.MULTILINE)
    return found[1] if found else "{}"


def prepared(name: str, parameters: Mapping[str, object]) -> str:
    """A query with each dynamic label or type, `$($label)`, written out.

    The file runs as it is, but Neo4j 5 uses an index only for a label that it sees when planning.
    """

    def written_out(match: re.Match[str]) -> str:
        value = str(parameters[match[1]])
        if not (value.isascii() and value.isidentifier()):
            raise ValueError(f"{value!r} is not a label or a relationship type")
        return value

    return _DYNAMIC_NAME.sub(written_out, text(name))
