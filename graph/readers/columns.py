"""Which column of a table plays which role.

A thing such as an artist has three roles: `artist_id`, `artist_name`, and plain `artist`, which
is the name beside an id column, the id beside a name column, and both when it stands alone.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS
from tunegraph.graph.readers.text_table import TextTable, shown

_THINGS = {
    "user": "user listener customer member profile",
    "friend": "friend followee following",
    "item": "item",
    "track": "track song recording",
    "album": "album release",
    "artist": "artist band performer",
    "tag": "tag",
}
_OTHER_NAMES = {
    "user_id": "uid userhash usersha1",
    "item_id": "iid",
    "kind": "kind itemkind itemtype",
    "genre": "genre genres genrename style styles categorystyles trackgenre artistgenres",
    "rating": "rating ratings stars score",
    "plays": "plays playcount playcounts count listens listencount streams scrobbles weight "
    "numplays nplays totalplays timesplayed",
    "time": "time timestamp ts date datetime unixtime uts playedat listenedat ratedat",
    "tag": "tags",
    "tag_name": "tagvalue",
    "name": "name title",
    "label": "label listened answer target y",
}
_ID_ENDINGS = ("id", "mbid", "uri", "uuid", "key")
_NAME_ENDINGS = ("name", "title")
_SHOWN_COLUMNS = 20


def header_key(name: str) -> str:
    """What is left of a column's name without case, spaces, punctuation and a `(remark)`."""
    return re.sub(r"(?<=\S) *\([^()]*\)$|[\W_]", "", name.strip().casefold())


def _subject(role: str) -> str:
    return role.partition("_")[0]


@dataclass(frozen=True)
class Vocabulary:
    """The roles in one sort of table, and the column names that usually mean them."""

    names: dict[str, str]

    @classmethod
    def of(cls, *subjects: str, **own_names: str) -> "Vocabulary":
        names: dict[str, str] = {}
        for subject in subjects:
            for word in _THINGS.get(subject, "").split():
                names[word] = subject
                names |= {word + ending: f"{subject}_id" for ending in _ID_ENDINGS}
                names |= {word + ending: f"{subject}_name" for ending in _NAME_ENDINGS}
        for role, words in (*_OTHER_NAMES.items(), *own_names.items()):
            if _subject(role) in subjects:
                names |= dict.fromkeys(words.split(), role)
        return cls(names)

    @property
    def roles(self) -> set[str]:
        return set(self.names.values())


_ITEMS = ("item", "kind", *ITEM_KINDS, "name", "genre")
INTERACTIONS = Vocabulary.of("user", *_ITEMS, "rating", "plays", "time")
CATALOG = Vocabulary.of(*_ITEMS, item_id="id", artist="artists")
FRIENDSHIPS = Vocabulary.of(
    "user",
    "friend",
    user="user1 usera source from follower",
    user_id="user1id userid1 useraid userida sourceid followerid",
    friend="user2 userb target to",
    friend_id="user2id userid2 userbid useridb targetid",
)
TAGGINGS = Vocabulary.of("user", *_ITEMS, "tag")
PAIRS = Vocabulary.of("user", "item", *ITEM_KINDS, "label")


@dataclass(eq=False)
class Columns:
    """A table, and its column for each role. Plain roles have become ids or names."""

    table: TextTable
    roles: dict[str, str]

    @classmethod
    def find(cls, table: TextTable, vocabulary: Vocabulary, chosen: Mapping[str, str]) -> "Columns":
        """Take the `chosen` columns that this table has, and recognise the others by name.

        A role that is chosen as "" is left out. Genres may come from several columns, which get
        the roles `genre`, `genre_2` and so on.
        """
        roles: dict[str, str] = {}
        settled: set[str] = set()
        for role, wanted in chosen.items():
            column = find_column(table, wanted)
            if role in vocabulary.roles and (column or not wanted):
                settled |= {role, f"{role}_id"}
                roles |= {role: column} if column else {}
        for column in table.cells.columns:
            role = vocabulary.names.get(header_key(column), "")
            if not role or role in settled or column in roles.values():
                continue
            if role == "genre" and role in roles:
                role = f"genre_{len(roles)}"
            if role in roles:
                raise TunegraphError(
                    f"{table.name}: both {shown(roles[role])} and {shown(column)} could be the "
                    f"{role} column. Remove one, or choose with --column {role}=NAME."
                )
            roles[role] = column
        return cls(table, _ids_and_names(roles))

    def has(self, thing: str) -> bool:
        return f"{thing}_id" in self.roles or f"{thing}_name" in self.roles

    def key(self, thing: str) -> str:
        """The column that tells one such thing from another."""
        return self.roles.get(f"{thing}_id") or self.roles[f"{thing}_name"]

    def cells(self, role: str) -> pd.Series | None:
        return self.table.cells[self.roles[role]] if role in self.roles else None

    def is_blank(self, *things: str) -> pd.Series:
        """Which rows have neither an id nor a name for any of these things."""
        roles = [f"{thing}_{part}" for thing in things for part in ("id", "name")]
        columns = [self.roles[role] for role in roles if role in self.roles]
        return (self.table.cells[columns] == "").all(axis=1)

    @property
    def genres(self) -> list[str]:
        """The columns that list the genres of each row's item."""
        return [
            column for role, column in self.roles.items() if re.fullmatch(r"genre(_\d+)?", role)
        ]

    def lack(self, role: str) -> str:
        """The sentence that says that a column is missing."""
        found = ", ".join(map(shown, self.table.cells.columns[:_SHOWN_COLUMNS]))
        return f"{self.table.name} has no {role} column; its columns are {found}."

    def describe(self) -> str:
        meanings = {}
        for role, column in self.roles.items():
            subject = _subject(role)
            is_pair = role.endswith(("_id", "_name")) and f"{subject}_id" in self.roles
            meanings[column] = role.replace("_", " ") if is_pair else subject
        parts = [
            f"{shown(column)} is {'the ' + meanings[column] if column in meanings else 'not used'}"
            for column in self.table.cells.columns
        ]
        return "; ".join(parts) + "."


def find_column(table: TextTable, wanted: str) -> str | None:
    """The column with this very name, or else with a name like it."""
    if wanted in table.cells.columns:
        return wanted
    alike = (column for column in table.cells.columns if header_key(column) == header_key(wanted))
    return next(alike, None) if wanted else None


def _ids_and_names(found: dict[str, str]) -> dict[str, str]:
    roles = dict(found)
    if name := roles.pop("name", None):
        roles.setdefault(f"{_named_thing(found)}_name", name)
    for thing in _THINGS:
        if column := roles.pop(thing, None):
            roles.setdefault(f"{thing}_id" if f"{thing}_name" in roles else f"{thing}_name", column)
    return roles


def _named_thing(roles: dict[str, str]) -> str:
    """Whose name a bare `name` or `title` column holds. The roles are in the columns' order."""
    subjects = [_subject(role) for role in roles]
    things = [thing for thing in ("item", *ITEM_KINDS) if thing in subjects]
    is_title = header_key(roles["name"]) == "title"
    if not things:
        return "track" if is_title else "item"
    if not is_title and ("user", "name") in pairwise(subjects):
        return "user"
    finest = things[0]
    if finest in ("album", "artist") and (
        f"{finest}_name" in roles or (finest in roles and is_title)
    ):
        return "track"
    return finest
