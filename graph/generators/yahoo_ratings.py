"""Made-up users who rate a made-up taxonomy, in the proportions of Yahoo! Music's ratings.

A user has a few favourite genres and a circle of artists, mostly from those genres, and rates
items in that circle and popular items met by chance. A rating follows the user's latent factors
and feeling for the artist, so low ratings fall on music far from the user's taste.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.generators.sampling import Urns, contains, draw_distinct, unit_rows
from tunegraph.graph.generators.yahoo_catalogue import PUBLISHED_USERS, Catalogue

PUBLISHED_RATINGS = 62_551_438
KIND_SHARES = {"track": 0.436, "album": 0.312, "artist": 0.191, "genre": 0.061}
LEAST_RATINGS = 20
HELD_OUT = 3

_SHARES_OF_TENS = np.array([22, 3, 3, 4, 4, 11, 5, 12, 7, 21, 8]) / 100
_OFF_THE_TENS = 0.04
_FAVOURITE_GENRES = 3
_BY_CHANCE = 0.25
_USERS_IN_A_CHUNK = 4000


@dataclass(frozen=True)
class Ratings:
    """Ratings of one kind of item by a run of users, sorted by user and then by item."""

    user: Ints
    item: Ints
    rating: Ints
    essential: Mask
    """Among the ratings that give the item its guaranteed number."""

    def __getitem__(self, chosen: Mask) -> "Ratings":
        return Ratings(
            self.user[chosen], self.item[chosen], self.rating[chosen], self.essential[chosen]
        )


class Community:
    def __init__(self, random: Generator, catalogue: Catalogue, users: int) -> None:
        self._random = random
        self._users = users
        self._levels = levels = catalogue.levels
        artists, genres = levels["artist"], levels["genre"]
        self._anywhere = {kind: Urns.single(level.popularity) for kind, level in levels.items()}
        self._artists_by_genre = Urns(artists.genres[:, 0], artists.popularity, len(genres))
        self._albums_by_artist = Urns(
            levels["album"].artist, levels["album"].popularity, len(artists)
        )
        self._tracks_by_album = Urns(
            catalogue.album_of_track, levels["track"].popularity, len(levels["album"])
        )

        idols = self._anywhere["artist"].draw_any(random, users * _FAVOURITE_GENRES)
        idols = idols.reshape(users, _FAVOURITE_GENRES)
        self._favourite_genres = artists.genres[idols, 0]
        self._vectors = unit_rows(artists.vectors[idols].sum(axis=1))
        self._generosity = random.normal(0, 0.2, users)
        self._salt = random.integers(1 << 62)
        self._quotas = self._draw_quotas()
        self._essential = {kind: self._draw_first_raters(kind) for kind in levels}

    def chunks(self) -> Iterator[tuple[range, dict[str, Ratings]]]:
        """The ratings of each kind, for one run of users after another."""
        for first in range(0, self._users, _USERS_IN_A_CHUNK):
            users = range(first, min(first + _USERS_IN_A_CHUNK, self._users))
            yield users, self._draw_chunk(users)

    def _draw_quotas(self) -> dict[str, Ints]:
        """How many items of each kind each user rates: a long tail, up to half the catalogue."""
        tail = self._random.lognormal(0, 1.4, self._users)
        quotas = {}
        for kind, share in KIND_SHARES.items():
            least = np.ceil(LEAST_RATINGS * share) + HELD_OUT * (kind == "track")
            most = max(least, len(self._levels[kind]) // 2)
            mean = min(share * PUBLISHED_RATINGS / PUBLISHED_USERS, max(least, most / 3))
            extra = tail * self._random.lognormal(0, 0.4, self._users)
            for _ in range(20):  # What the cap takes from the heaviest users goes to the rest.
                extra = np.minimum(extra * (mean - least) / max(extra.mean(), 1e-9), most - least)
            quotas[kind] = np.round(least + extra).astype(np.int64)
        return quotas

    def _draw_first_raters(self, kind: str) -> Ints:
        """Raters for every item, however obscure, as sorted keys of user and item."""
        level, weights = self._levels[kind], self._quotas[kind].astype(float)
        anyone = Urns.single(weights)
        fans = Urns(self._favourite_genres[:, 0], weights, len(self._levels["genre"]))

        def draw(items: Ints, attempt: int) -> Ints:
            if attempt < 3:
                return fans.draw(self._random, level.genres[items, 0])
            return anyone.draw_any(self._random, len(items))

        quotas = np.full(len(level), min(LEAST_RATINGS, self._users // 10))
        items, users = np.divmod(draw_distinct(quotas, draw, self._users), self._users)
        return np.sort(users * len(level) + items)

    def _draw_chunk(self, users: range) -> dict[str, Ratings]:
        random, rows = self._random, slice(users.start, users.stop)
        chosen: dict[str, Urns] = {}
        drawn: dict[str, Ratings] = {}

        def related(kind: str, owners: Ints) -> Ints:
            """An item near what each user has rated so far."""
            if kind == "artist":
                favourite = random.integers(_FAVOURITE_GENRES, size=len(owners))
                genres = self._favourite_genres[users.start + owners, favourite]
                return self._artists_by_genre.draw(random, genres)
            above = "album" if kind == "track" else "artist"
            parents = drawn[above].item[chosen[above].draw(random, owners)]
            if kind == "genre":
                return self._levels["artist"].genres[parents, random.integers(4, size=len(owners))]
            urns = self._tracks_by_album if kind == "track" else self._albums_by_artist
            return urns.draw(random, parents)

        for kind in ("artist", "album", "track", "genre"):
            width = len(self._levels[kind])

            def draw(owners: Ints, attempt: int, kind: str = kind, width: int = width) -> Ints:
                if attempt >= 8:  # A heavy user has run out of familiar and of popular music.
                    return random.integers(width, size=len(owners))
                items = self._anywhere[kind].draw_any(random, len(owners))
                familiar = random.random(len(owners)) >= _BY_CHANCE
                items[familiar] = related(kind, owners[familiar])
                return items

            bounds = np.array([users.start, users.stop]) * width
            start, stop = np.searchsorted(self._essential[kind], bounds)
            essential = self._essential[kind][start:stop] - bounds[0]
            left = self._quotas[kind][rows] - np.bincount(essential // width, minlength=len(users))
            keys = np.sort(np.r_[essential, draw_distinct(left, draw, width, essential)])
            owners, items = np.divmod(keys, width)
            ratings = self._rate(kind, users.start + owners, items)
            drawn[kind] = Ratings(
                (users.start + owners).astype(np.int32),
                items.astype(np.int32),
                ratings,
                contains(essential, keys),
            )
            # People go deeper into what they like.
            chosen[kind] = Urns(owners, 0.05 + (ratings / 100) ** 2, len(users))
        return drawn

    def _rate(self, kind: str, users: Ints, items: Ints) -> Ints:
        level, random = self._levels[kind], self._random
        liking = np.einsum("ij,ij->i", self._vectors[users], level.vectors[items])
        liking += self._generosity[users] + random.normal(0, 0.15, len(items))
        liking += 0.04 * np.log(level.popularity[items]) + self._feeling(users, level.artist[items])
        steps = np.quantile(liking, np.cumsum(_SHARES_OF_TENS)[:-1])
        ratings: Ints = 10 * np.searchsorted(steps, liking)
        is_off = random.random(len(items)) < _OFF_THE_TENS
        ratings[is_off] += random.integers(-5, 6, size=is_off.sum())
        return np.clip(ratings, 0, 100).astype(np.uint8)

    def _feeling(self, users: Ints, artists: Ints) -> Floats:
        """A user's own feeling for an artist: random, but the same on all of the artist's work."""
        hashes = pd.util.hash_array((users << 24) + artists + self._salt)
        return (hashes / 2.0**64 - 0.5) * 0.8
