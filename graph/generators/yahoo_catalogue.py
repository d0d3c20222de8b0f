"""A made-up taxonomy in the proportions of Yahoo! Music's, with latent factors that follow it."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.generators.sampling import Urns, unit_rows

PUBLISHED_USERS = 249_012
PUBLISHED_ITEMS = {"track": 224_041, "album": 52_829, "artist": 18_674, "genre": 567}
FACTORS = 10

_ALBUMS_WITHOUT_ARTIST = 0.116
_TRACKS_WITHOUT_ALBUM = 0.1
_MEAN_GENRES = {"album": 2.5, "track": 3.4}
_MOST_GENRES = 21


@dataclass(frozen=True)
class Level:
    """The items of one kind."""

    vectors: Floats
    popularity: Floats
    artist: Ints
    """The artist whose fans the item has, whether or not the files tell."""
    genres: Ints
    """Genres from the closest down, of which the item is in the first `genre_count`."""
    genre_count: Ints
    shows_artist: Mask

    def __len__(self) -> int:
        return len(self.vectors)


@dataclass(frozen=True)
class Catalogue:
    levels: dict[str, Level]
    album_of_track: Ints
    shows_album: Mask


def catalogue_sizes(users: int) -> dict[str, int]:
    """In proportion to the users, except that a small community gets a roomier catalogue."""
    share = max(users, min(2 * users, 2000), 100) / PUBLISHED_USERS
    sizes = {kind: round(count * share) for kind, count in PUBLISHED_ITEMS.items()}
    return sizes | {"genre": round(PUBLISHED_ITEMS["genre"] * share ** (1 / 3))}


def draw_catalogue(random: Generator, users: int) -> Catalogue:
    sizes = catalogue_sizes(users)
    genre_vectors = unit_rows(random.standard_normal((sizes["genre"], FACTORS), np.float32))
    genre_popularity = random.lognormal(0, 1, sizes["genre"])

    def near(vectors: Floats, spread: float) -> Floats:
        noise = random.standard_normal(vectors.shape, np.float32) * (spread / FACTORS**0.5)
        return unit_rows(vectors + noise)

    main_genres = Urns.single(genre_popularity).draw_any(random, sizes["artist"])
    vectors = near(genre_vectors[main_genres], 0.6)
    artists = Level(
        vectors,
        popularity=random.lognormal(0, 1.5, len(vectors)),
        artist=np.arange(len(vectors)),
        genres=np.argsort(-vectors @ genre_vectors.T, axis=1)[:, :_MOST_GENRES],
        genre_count=np.zeros(len(vectors), dtype=np.int64),
        shows_artist=np.ones(len(vectors), dtype=bool),
    )

    def below(level: Level, kind: str, hidden_artists: float) -> tuple[Level, Ints]:
        """Items that resemble their parents. Every parent has one, and popular ones have more."""
        count = sizes[kind]
        further = Urns.single(level.popularity**0.5).draw_any(random, count - len(level))
        parents = np.r_[np.arange(len(level)), further]
        genres = level.genres[parents]
        order = np.argsort(np.arange(genres.shape[1]) + random.normal(0, 1, genres.shape), axis=1)
        genre_count = random.negative_binomial(4, 4 / (4 + _MEAN_GENRES[kind]), count)
        return Level(
            near(level.vectors[parents], 0.25),
            popularity=level.popularity[parents] ** 0.7 * random.lognormal(0, 1.1, count),
            artist=level.artist[parents],
            genres=np.take_along_axis(genres, order, axis=1),
            genre_count=np.minimum(genre_count, genres.shape[1]),
            shows_artist=level.shows_artist[parents] & (random.random(count) >= hidden_artists),
        ), parents

    albums, _ = below(artists, "album", _ALBUMS_WITHOUT_ARTIST)
    tracks, album_of_track = below(albums, "track", 0)
    numbers = np.arange(sizes["genre"])
    genres = Level(
        genre_vectors,
        genre_popularity,
        artist=len(artists) + numbers,  # A genre has fans of its own.
        genres=numbers[:, None],
        genre_count=np.zeros_like(numbers),
        shows_artist=np.zeros(len(numbers), dtype=bool),
    )
    return Catalogue(
        {"track": tracks, "album": albums, "artist": artists, "genre": genres},
        album_of_track,
        shows_album=random.random(len(tracks)) >= _TRACKS_WITHOUT_ALBUM,
    )
