"""Rules over a user's ratings of albums, artists and genres."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, ClassVar

import neo4j
import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.database import Reader
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import row_sizes
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.nearby import Shortlisting, Walks
from tunegraph.recommender.scorers.rule import Rule

# A track has about three genres, so their sum is about this many times their mean.
_USUAL_GENRES = 3


@dataclass(eq=False)
class TaxonomyRule(Rule, Shortlisting):
    """A rule that makes its score out of named parts."""

    part_names: ClassVar[tuple[str, ...]]

    shortlist: int = 300
    """How many of the nearest items are scored for a user's list."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "shortlist")
        weights = [name for name in vars(self) if name.endswith("_weight")]
        require_at_least(0, self, *weights)
        if weights and not any(getattr(self, name) for name in weights):
            raise TunegraphError(f"One of the settings {', '.join(weights)} must be above 0.")

    @property
    @abstractmethod
    def ways(self) -> dict[str, float]:
        """How much each of the `Walks` counts in drawing up a shortlist."""

    def parts(self, users: Histories, pairs: Pairs, graph: Reader) -> dict[str, Floats]:
        """Each part for each pair, with NaN where the user rated nothing in it."""
        return self.columns(self.part_names, users, pairs, graph)

    def nearness(self, users: Histories) -> Floats:
        return self._walks.mean_ratings(users, self.ways)

    @cached_property
    def _walks(self) -> Walks:
        return Walks(self.community, self.span)

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        vars(self).pop("_walks", None)


@dataclass(eq=False)
class Hierarchy(TaxonomyRule):
    part_names: ClassVar[tuple[str, ...]] = ("album", "artist", "genres")

    _query: str = "rules/hierarchy"
    album_weight: float = 1.0
    artist_weight: float = 1.0
    genre_weight: float = 0.0
    """The weight of each genre."""
    average: bool = True
    """Whether the weighted sum is divided by the weights."""

    @property
    def ways(self) -> dict[str, float]:
        genres = self.genre_weight * _USUAL_GENRES
        return {"album": self.album_weight, "artist": self.artist_weight, "genres": genres}


@dataclass(eq=False)
class GenreWideRule(TaxonomyRule):
    """A rule that compares each candidate with the artists that the user rated."""

    max_artists: int = 500
    """Of more rated artists than this, a sample of this size is compared."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_at_least(1, self, "max_artists")

    def parameters(self, users: Histories) -> dict[str, Any]:
        catalog, samples = self.community.catalog, {}
        artists = catalog.span("artist")
        for row in np.flatnonzero(row_sizes(users.ratings) > self.max_artists):
            rated = users.ratings.indices[slice(*users.ratings.indptr[row : row + 2])]
            rated = np.sort(rated[(rated >= artists.start) & (rated < artists.stop)])
            if len(rated) > self.max_artists:
                # The catalogue is in the order of a hash, so its first artists are a fair sample.
                samples[users.ids[row]] = catalog.ids[rated[: self.max_artists]].tolist()
        return super().parameters(users) | {"artist_samples": samples}


@dataclass(eq=False)
class Expansion(GenreWideRule):
    part_names: ClassVar[tuple[str, ...]] = (
        *Hierarchy.part_names,
        "similar_albums",
        "similar_genres",
        "similar_artists",
    )

    _query: str = "rules/expansion"
    album_weight: float = 1.0
    similar_albums_weight: float = 1.0
    similar_genres_weight: float = 1.0
    similar_artists_weight: float = 1.0

    @property
    def ways(self) -> dict[str, float]:
        return {
            "album": self.album_weight,
            "similar_albums": self.similar_albums_weight,
            "similar_genres": self.similar_genres_weight,
            "similar_artists": self.similar_artists_weight,
        }


@dataclass(eq=False)
class TreeFeatures(GenreWideRule):
    """The 18 features of `tree`, as `parts`. It is no method: its score only guides candidates."""

    part_names: ClassVar[tuple[str, ...]] = (
        *(
            f"{group}_{statistic}"
            for group in ("album_tracks", "artist_albums", "genre_artists", "genres")
            for statistic in ("min", "max", "mean", "count")
        ),
        "album",
        "artist",
    )

    _query: str = "rules/tree-features"

    @property
    def ways(self) -> dict[str, float]:
        return dict.fromkeys(("album", "similar_albums", "genres", "similar_artists"), 1.0)

    def column(self, record: neo4j.Record, name: str) -> Iterable[float | None]:
        if name not in self.part_names:
            return super().column(record, name)
        return map(itemgetter(self.part_names.index(name)), record["features"])


BELOW_ARTISTS = ("track", "album")

METHODS = [
    Method(
        "hierarchy",
        "The mean of the user's ratings of the item's album and artist.",
        Hierarchy(),
        "Cypher",
        needs=("albums or artists",),
        kinds=BELOW_ARTISTS,
    ),
    Method(
        "hierarchy-genres",
        "The mean of the user's ratings of the item's album, artist and genres.",
        Hierarchy(genre_weight=1.0),
        "Cypher",
        needs=("albums or artists", "genres"),
        kinds=BELOW_ARTISTS,
    ),
    Method(
        "hierarchy-weighted",
        "A weighted sum of the user's ratings of the item's album, artist and genres.",
        Hierarchy(album_weight=0.8, artist_weight=0.45, genre_weight=0.06, average=False),
        "Cypher",
        needs=("albums or artists",),
        kinds=BELOW_ARTISTS,
    ),
    Method(
        "expansion",
        "The album's rating plus mean ratings of similar albums, genres and artists.",
        Expansion(),
        "Cypher",
        needs=("genres",),
    ),
    Method(
        "expansion-weighted",
        "As expansion, with most weight on the album and least on the genres.",
        Expansion(
            album_weight=0.7,
            similar_albums_weight=0.25,
            similar_genres_weight=0.05,
            similar_artists_weight=0.05,
        ),
        "Cypher",
        needs=("genres",),
    ),
]
