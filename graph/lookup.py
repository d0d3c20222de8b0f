"""From what a person types to the node that they mean."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS
from tunegraph.graph.text import match_key, printable

if TYPE_CHECKING:
    from tunegraph.graph.database import Reader

_CHOICES_SHOWN = 10
_SUGGESTIONS_SHOWN = 5
_NAMES_SEARCHED = 250_000
_LEAST_SIMILARITY = 65
_SIMILARITY_SPREAD = 12


class Node(NamedTuple):
    kind: str
    id: str
    name: str


class NotFoundError(TunegraphError):
    """Nothing has this id or name."""


class _Match(NamedTuple):
    kind: str
    id: str
    name: str
    artists: list[dict[str, Any]]
    listeners: int


def find_item(reader: "Reader", text: str, kinds: Sequence[str] = ITEM_KINDS) -> Node:
    """The one node of these kinds that an id, a name or a `kind:id` stands for.

    Names match whatever their case, accents and punctuation. An exact match beats such a loose
    one, and an artist beats its own self-titled album or track.
    """
    prefix, _, bare_id = text.partition(":")
    key = match_key(text)
    rows = reader.read("lookup/matches", ids=[text, bare_id, key], key=key, kinds=list(kinds))
    found = [_Match(*row) for row in rows]

    addressed = [m for m in found if (m.kind, m.id) == (prefix.lower(), bare_id)]
    named = _without_self_titled([m for m in found if match_key(m.name) == key])
    exact = [m for m in found if m.id == text or (m.name == text and m in named)]
    matches = addressed or exact or named
    if not matches:
        raise _not_found(text, kinds, _catalogue(reader, kinds))
    if len(matches) > 1:
        raise _ambiguous(text, matches)
    return Node(matches[0].kind, matches[0].id, matches[0].name)


def find_user(reader: "Reader", text: str) -> str:
    """The id of the user who has exactly this id, or else this name, or `user:id`."""
    for user_id in dict.fromkeys([text, text.removeprefix("user:")]):
        if reader.read("lookup/user", user=user_id):
            return user_id
    users = _catalogue(reader, ("user",))
    namesakes = [user.id for user in users if user.name == text]
    if len(namesakes) > 1:
        ids = ", ".join(map(printable, namesakes[:_CHOICES_SHOWN]))
        raise TunegraphError(f"Several users are called {_quoted(text)}. Give one's id: {ids}.")
    if not namesakes:
        by_id = [user._replace(name=user.id) for user in users if user.name != user.id]
        raise _not_found(text, ("user",), users + by_id)
    return namesakes[0]


def _without_self_titled(matches: list[_Match]) -> list[_Match]:
    artist_ids = {match.id for match in matches if match.kind == "artist"}
    return [m for m in matches if not any(artist["id"] in artist_ids for artist in m.artists)]


def _catalogue(reader: "Reader", kinds: Sequence[str]) -> list[Node]:
    """The best-known nodes of each kind, coarsest kind first."""
    nodes: list[Node] = []
    for kind in reversed(kinds):
        ((ids, names),) = reader.read(
            "lookup/names", label=kind.capitalize(), limit=_NAMES_SEARCHED
        )
        nodes += (Node(kind, *pair) for pair in zip(ids, names, strict=True))
    return nodes


def _not_found(text: str, kinds: Sequence[str], known: list[Node]) -> NotFoundError:
    what = " or ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    if not known:
        advice = "The loaded data has none."
    elif near := _near_names(text, [node.name for node in known]):
        advice = f"Did you mean {', '.join(map(_quoted, near))}?"
    else:
        advice = f"Give an id or a name, such as {_quoted(known[0].name)}."
    return NotFoundError(f"There is no {what} {_quoted(text)}. {advice}")


def _near_names(text: str, names: list[str]) -> list[str]:
    """Names a few keystrokes from the text, and then names that hold all its words."""
    from rapidfuzz import fuzz, process, utils

    distinct = list(dict.fromkeys(names))
    search = partial(process.extract, text, distinct, processor=utils.default_process)
    misspelt = search(scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
    near = [name for name, score, _ in misspelt if score >= misspelt[0][1] - _SIMILARITY_SPREAD]
    near += [name for name, _, _ in search(scorer=fuzz.token_set_ratio, score_cutoff=100)]
    return list(dict.fromkeys(filter(utils.default_process, near)))[:_SUGGESTIONS_SHOWN]


def _ambiguous(text: str, matches: list[_Match]) -> TunegraphError:
    shown = {f"{m.kind}:{printable(m.id)}": m for m in matches[:_CHOICES_SHOWN]}
    width = max(map(len, shown))
    lines = [f"  {address:<{width}}  {_describe(match)}" for address, match in shown.items()]
    if len(matches) > len(shown):
        lines.append(f"  and {len(matches) - len(shown):,} more with fewer listeners")
    heading = f"{_quoted(text)} could mean several things. Type one of these in its place:"
    return TunegraphError("\n".join([heading, *lines]))


def _describe(match: _Match) -> str:
    by = f" by {', '.join(artist['name'] for artist in match.artists)}" if match.artists else ""
    plural = "" if match.listeners == 1 else "s"
    listeners = f" ({match.listeners:,} listener{plural})" if match.listeners else ""
    return printable(f"{match.name}{by}{listeners}")


def _quoted(text: str) -> str:
    return f'"{printable(text)}"'
