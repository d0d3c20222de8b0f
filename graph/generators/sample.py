"""The built-in sample: real artists, albums and tracks, heard by made-up listeners."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.text import match_key

SOURCE = "the built-in sample (real artists, made-up listeners)"

_LISTENERS = 300
_SEED = 2011
_FIRST_PLAY, _LAST_PLAY = 1_640_995_200, 1_735_689_600  # From 2022 to the end of 2024.
_COLUMNS = {
    "items": ["kind", "id", "name"],
    "links": ["kind", "item", "parent_kind", "parent"],
    "listens": ["user", "kind", "item", "plays", "time"],
    "ratings": ["user", "kind", "item", "rating", "time"],
    "taggings": ["user", "kind", "item", "tag"],
    "friendships": ["user", "friend"],
}


@dataclass(frozen=True)
class _Artist:
    name: str
    genres: list[str]
    albums: dict[str, list[str]]
    scene: str
    near: list[str]
    tags: list[str]
    fame: float


def sample_dataset() -> Dataset:
    """The same small data set each time, with every kind of node and edge."""
    return _Community(_read_artists()).dataset()


def _read_artists() -> list[_Artist]:
    catalogue = resources.files("tunegraph.graph.generators") / "assets" / "sample.toml"
    return [
        _Artist(
            name,
            genres,
            scene.get("albums", {}).get(name, {}),
            scene_name,
            scene["near"],
            scene["tags"],
            fame=1 / (1 + rank / 5),
        )
        for scene_name, scene in tomllib.loads(catalogue.read_text(encoding="utf-8")).items()
        for rank, (name, genres) in enumerate(scene["artists"].items())
    ]


def _id(*names: str) -> str:
    """A readable id, such as `radiohead/ok-computer`."""
    words = (re.split(r"[\s/–-]+", name) for name in names)
    return "/".join("-".join(map(match_key, name)) for name in words)


class _Community:
    """Draws the listeners, one after another, from one seeded stream."""

    def __init__(self, artists: list[_Artist]) -> None:
        self._artists = artists
        self._random = np.random.default_rng(_SEED)
        self._rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._fame = np.array([artist.fame for artist in artists])
        self._scenes = np.array([artist.scene for artist in artists])
        genres = pd.Series(["|".join(artist.genres) for artist in artists]).str.get_dummies()
        self._genre_likeness = _cosines(genres.to_numpy(dtype=float))

    def dataset(self) -> Dataset:
        for artist in self._artists:
            self._add_to_catalogue(artist)
        users = [str(number) for number in range(1, _LISTENERS + 1)]
        tastes = np.array([self._draw_taste() for _ in users])
        for user, taste in zip(users, tastes, strict=True):
            self._add_history(user, taste)
        self._add_friendships(users, tastes)
        return Dataset.from_ids(
            users=pd.DataFrame({"id": users, "name": [f"Made-up listener {u}" for u in users]}),
            **{name: pd.DataFrame(self._rows[name], columns=c) for name, c in _COLUMNS.items()},
        )

    def _add_to_catalogue(self, artist: _Artist) -> None:
        def add(kind: str, names: list[str], genres: list[str], **parents: str) -> str:
            item = _id(*names)
            self._rows["items"].append((kind, item, names[-1]))
            self._rows["links"] += [(kind, item, *parent) for parent in parents.items()]
            self._rows["links"] += [(kind, item, "genre", genre) for genre in genres]
            return item

        by = add("artist", [artist.name], artist.genres)
        for title, tracks in artist.albums.items():
            album = add("album", [artist.name, title], artist.genres[:2], artist=by)
            for track in tracks:
                add("track", [artist.name, title, track], artist.genres[:2], artist=by, album=album)

    def _draw_taste(self) -> Floats:
        """A liking for each artist: a favourite's scene and genres, and less of a second's."""
        first = self._draw(self._fame, 1)[0]
        is_near = np.isin(self._scenes, self._artists[first].near)
        second = self._draw(self._fame * (is_near + 0.03), 1)[0]
        taste = 0.02 * is_near + 0.002
        for favourite, weight in ((first, 1.0), (second, self._random.uniform(0.2, 0.7))):
            in_scene = self._scenes == self._scenes[favourite]
            taste = taste + weight * (0.6 * in_scene + self._genre_likeness[favourite] ** 2)
        liking: Floats = taste**1.5 * self._fame
        return liking

    def _add_history(self, user: str, taste: Floats) -> None:
        random = self._random
        heard = self._draw(taste, int(np.clip(random.lognormal(2.9, 0.3), 8, 40)))
        plays = 3 + random.lognormal(5.3, 0.6, len(heard)) * (taste[heard] / taste.max()) ** 0.6
        joined = random.uniform(_FIRST_PLAY, (_FIRST_PLAY + _LAST_PLAY) / 2)
        logs_tracks, rates, tags = random.random(3) < (0.32, 0.4, 0.6)

        for number, count in zip(heard, plays.astype(int), strict=True):
            artist = self._artists[number]
            time = int(random.uniform(joined, _LAST_PLAY))
            fondness = (plays <= count + 1).mean()
            listens = [("artist", _id(artist.name), count)]
            if logs_tracks:
                listens += self._draw_records(artist, count)
            for kind, item, item_plays in listens:
                self._rows["listens"].append((user, kind, item, item_plays, time))
                if rates and random.random() < 0.25:
                    rating = np.clip(round(3 + 7 * fondness + random.normal()), 0, 10) * 10
                    self._rows["ratings"].append((user, kind, item, rating, time))
                if tags and random.random() < 0.5 * fondness:
                    words = [*artist.tags, artist.genres[0].lower()]
                    for tag in random.choice(words, random.integers(1, 3), replace=False):
                        self._rows["taggings"].append((user, kind, item, str(tag)))
        if rates:
            self._rate_genres(user, heard[np.argsort(-plays)], int(joined))

    def _draw_records(self, artist: _Artist, plays: int) -> list[tuple[str, str, int]]:
        """Some of the plays of an artist, as plays of albums and tracks."""
        listens = []
        for title, tracks in artist.albums.items():
            if self._random.random() < 0.25:
                listens.append(("album", _id(artist.name, title), 1 + plays // 4))
            for rank, track in enumerate(tracks):
                if self._random.random() < 0.55 - 0.12 * rank:
                    share = self._random.uniform(0.02, 0.08)
                    listens.append(
                        ("track", _id(artist.name, title, track), 1 + int(plays * share))
                    )
        return listens

    def _rate_genres(self, user: str, favourites: Ints, time: int) -> None:
        """Rate the favourite artist's genre high, and one that the listener never plays low."""
        played = {genre for number in favourites for genre in self._artists[number].genres}
        unplayed = sorted({artist.genres[0] for artist in self._artists} - played)
        for genre, ratings in (
            (self._artists[favourites[0]].genres[0], [80, 90, 100]),
            (str(self._random.choice(unplayed)), [0, 10, 30]),
        ):
            self._rows["ratings"].append((user, "genre", genre, self._random.choice(ratings), time))

    def _add_friendships(self, users: list[str], tastes: Floats) -> None:
        """Friends mostly share a taste."""
        affinity = _cosines(tastes) ** 3 + 0.005
        np.fill_diagonal(affinity, 0)
        for user, row in zip(users, affinity, strict=True):
            for friend in self._draw(row, int(self._random.integers(1, 7))):
                self._rows["friendships"].append((user, users[friend]))

    def _draw(self, weights: Floats, count: int) -> Ints:
        return self._random.choice(len(weights), count, replace=False, p=weights / weights.sum())


def _cosines(rows: Floats) -> Floats:
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    cosines: Floats = unit @ unit.T
    return cosines
