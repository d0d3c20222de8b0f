"""The facts that tie one user to one item, put into plain words and into paths."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.serving.leads import Lead

_PATHS_SHOWN = 3


class Reason(NamedTuple):
    text: str
    paths: list[str]


@dataclass(frozen=True, eq=False)
class Taste:
    """What one user likes."""

    liked: Ints
    ratings: Floats
    stated: Ints
    """The liked items whose rating the user gave, as against one derived from plays or tracks."""
    verb: str
    """It is "play" if the user plays every favourite, and else "like"."""

    @cached_property
    def given(self) -> dict[int, float]:
        ratings = dict(zip(self.liked.tolist(), self.ratings.tolist(), strict=True))
        return {item: ratings[item] for item in self.stated.tolist()}


@dataclass(frozen=True, eq=False)
class Ties:
    catalog: Catalog
    taste: Taste
    item: int
    kind: str
    lead: Lead
    facts: Any
    """The row of `serving/ties`."""

    def all(self) -> dict[str, Reason]:
        """The reason of each family that has one."""
        found = {
            "listeners": self._listeners(),
            "friends": self._friends(),
            "family": self._album() or self._artist(),
            "traits": self._traits(),
            "popularity": self._popularity(),
        }
        return {family: reason for family, reason in found.items() if reason}

    def _listeners(self) -> Reason | None:
        if not (shared := self.facts["sharedListeners"]):
            return None
        heard, verb = self._name(self.lead.heard), "play" if self.facts["listenersPlay"] else "like"
        who = f"listeners of {heard} also {verb}"
        if len(shared) == 1:
            who = f"a listener of {heard} also {verb}s"
        paths = [f"you → {heard} ← user {user} → {self._name(self.item)}" for user in shared]
        return Reason(f"{who} {self._it}", paths)

    def _friends(self) -> Reason | None:
        if not (count := self.facts["friendCount"]):
            return None
        forms = ("listens to", "listen to") if self.facts["friendsPlay"] else ("likes", "like")
        paths = [f"you — friend {each} → {self._name(self.item)}" for each in self.facts["friends"]]
        return Reason(f"{count} of your friends {forms[count > 1]} {self._it}", paths)

    def _album(self) -> Reason | None:
        if (album := self._parent("album")) < 0:
            return None
        name = self._name(album)
        if album in self.taste.given:
            text = f"on {name}, an album you rated {self.taste.given[album]:.0f}"
            return Reason(text, [self._path(album)])
        if len(tracks := self._liked_under("album", album, "track")):
            text = f"you {self.taste.verb} {_counted(len(tracks), 'other track')} on {name}"
            return Reason(text, [self._path(track, album) for track in tracks[:_PATHS_SHOWN]])
        if album in self.taste.liked:
            return Reason(f"on {name}, an album you {self.taste.verb}", [self._path(album)])
        return None

    def _artist(self) -> Reason | None:
        if (artist := self._parent("artist")) < 0:
            return None
        name, given = self._name(artist), self.taste.given
        if artist in given:
            return Reason(f"by {name}, whom you rated {given[artist]:.0f}", [self._path(artist)])
        albums = self._liked_under("artist", artist, "album")
        if rated := [album for album in albums.tolist() if album in given]:
            text = (
                f"by the artist of {self._name(rated[0])}, an album you rated {given[rated[0]]:.0f}"
            )
            return Reason(text, [self._path(album, artist) for album in rated[:_PATHS_SHOWN]])
        if len(tracks := self._liked_under("artist", artist, "track")):
            noun = "other track" if self.kind == "track" else "track"
            text = f"you {self.taste.verb} {_counted(len(tracks), noun)} by {name}"
            return Reason(text, [self._path(track, artist) for track in tracks[:_PATHS_SHOWN]])
        if artist in self.taste.liked:
            return Reason(f"by {name}, whom you {self.taste.verb}", [self._path(artist)])
        return None

    def _traits(self) -> Reason | None:
        if (trait := self.facts["trait"]) is None:
            return None
        alike, item = self.lead.alike, self._name(self.item)
        if alike >= self.catalog.span("genre").start:
            text = f"in the genre {trait}, which you rated {self.taste.given[alike]:.0f}"
            return Reason(text, [f"you → genre {trait} ← {item}"])
        sort = "tag" if self.lead.trait < len(self.catalog.tag_ids) else "genre"
        text = f"shares the {sort} {trait} with {self._name(alike)}"
        return Reason(text, [f"you → {self._name(alike)} → {sort} {trait} ← {item}"])

    def _popularity(self) -> Reason | None:
        count = self.facts["listeners"]
        return Reason(f"has {_counted(count, 'listener')}", []) if count else None

    @property
    def _it(self) -> str:
        return "them" if self.kind == "artist" else "it"

    def _parent(self, level: str) -> int:
        """The item's album or artist, if the graph still links them."""
        parent = int(self.catalog.parents(level)[self.item])
        return parent if parent >= 0 and self.catalog.ids[parent] in self.facts[f"{level}s"] else -1

    def _liked_under(self, level: str, parent: int, kind: str) -> Ints:
        """The user's other favourites of a kind on an album or by an artist, best first."""
        span, liked = self.catalog.span(kind), self.taste.liked
        of_kind = (liked >= span.start) & (liked < span.stop) & (liked != self.item)
        places = np.flatnonzero(of_kind & (self.catalog.parents(level)[liked] == parent))
        return liked[places[np.argsort(-self.taste.ratings[places], stable=True)]]

    def _path(self, *steps: int) -> str:
        return f"you → {' → '.join(map(self._name, steps))} ← {self._name(self.item)}"

    def _name(self, item: int) -> str:
        """Its name, or its kind and id in data without names."""
        name = self.catalog.names[item]
        if name == self.catalog.ids[item] and name.isdigit():
            return f"{self.catalog.kinds(np.array([item]))[0]} {name}"
        return str(name)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
