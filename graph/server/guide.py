"""The guide that Neo4j Browser shows, made from the files in cypher/guide and cypher/rules.

Browser runs a clicked query with no parameters, so each one's example values are written out.
Run as a program, this writes the guide and the style into a folder.
"""

import re
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tunegraph import cypher

GUIDE, STYLE = "guide.html", "style.grass"

_ASSETS = Path(__file__).parent / "assets"
_FRAME = "guide/why"
_SCORES = re.compile(r"(?<=// Scores begin\.\n).*(?=\n *// Scores end\.)", re.DOTALL)
_RULE_LABELS = ("Artist", "Track")
# The first of these that a rule's text holds says which paths explain its scores.
_ROUTES = {
    ":HAS_TAG": ["tags"],
    ":FRIEND*": ["friends", "circle"],
    ":FRIEND": ["friends"],
    "IN_GENRE": ["taxonomy"],
    "": ["listeners"],
}


class Rule(NamedTuple):
    name: str
    summary: str
    queries: dict[str, str]
    """By the label of the items that it scores."""


def files() -> dict[str, str]:
    """The text of the guide and of the style, by file name."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    guide = templates.get_template("guide.html.jinja").render(
        picture=lambda name: _filled(f"guide/{name}"),
        rules=[_rule(name) for name in cypher.names("rules")],
    )
    return {GUIDE: guide, STYLE: (_ASSETS / STYLE).read_text(encoding="utf-8")}


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files().items():
        (folder / name).write_text(text, encoding="utf-8")


def _rule(name: str) -> Rule:
    queries = {label: _rule_in_frame(name, label) for label in _RULE_LABELS}
    return Rule(name.removeprefix("rules/"), cypher.summary(name), queries)


def _rule_in_frame(name: str, label: str) -> str:
    """A rule in place of the scores of `guide/why`, which picks a user and draws the result."""
    example = cypher.example_parameters(name)
    example = re.sub(r"\buser: '[^']*'", "user: exampleUser", example)
    example = re.sub(r"\bitems: \[[^]]*\]", "items: exampleItems", example)
    # Neo4j 5.26 fails to plan some subqueries that hold a literal `WHERE false`.
    example = re.sub(r"(?<=: )(true|false)\b", r"toBoolean('\1')", example)
    rule = _filled(name, _entries(example) | {"label": repr(label)})
    routes = next(routes for sign, routes in _ROUTES.items() if sign in rule)
    frame = _filled(_FRAME, {"written": "false", "label": repr(label), "routes": repr(routes)})
    return f"// {name}\n" + _SCORES.sub(lambda _: textwrap.indent(rule, "  "), frame)


def _filled(name: str, overrides: Mapping[str, str] | None = None) -> str:
    """A query with Cypher expressions where its parameters were."""
    values = {**_entries(cypher.example_parameters(name)), **(overrides or {})}
    text = cypher.prepared(name, {key: value.strip("'") for key, value in values.items()})
    text = re.sub(r"^// :param .*\n", "", text, flags=re.MULTILINE)
    return re.sub(r"\$(\w+)", lambda found: values.get(found[1], found[0]), text).strip()


def _entries(cypher_map: str) -> dict[str, str]:
    """The text of each value of a map such as `{limit: 5, requests: [{user: '2'}]}`."""
    entries, depth = [""], 0
    for token in re.findall(r"'[^']*'|.", cypher_map[1:-1]):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth == 0:
            entries.append("")
        else:
            entries[-1] += token
    pairs = (entry.split(":", 1) for entry in entries if entry.strip())
    return {key.strip(): value.strip() for key, value in pairs}


if __name__ == "__main__":
    write(Path(sys.argv[1]))
