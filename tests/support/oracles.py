"""The classic methods written plainly, one pair at a time, over a data set's given facts.

An item is a pair of a kind and an id. Nothing here uses the product's derivations or matrices.
"""

from collections import Counter, defaultdict
from math import nan
from statistics import fmean

import networkx as nx
import pandas as pd


class Music:
    def __init__(self, dataset):
        self.items = list(zip(dataset.items["kind"], dataset.items["id"], strict=True))
        self.users = list(dataset.users["id"])
        self.tag_order = list(dataset.tags["id"])
        self.catalogue = nx.DiGraph()
        self.catalogue.add_nodes_from(self.items)
        for link in dataset.with_ids("links").itertuples():
            self.catalogue.add_edge((link.kind, link.item), (link.parent_kind, link.parent))
        self.friends = nx.from_pandas_edgelist(dataset.with_ids("friendships"), "user", "friend")
        self.friends.add_nodes_from(self.users)
        self.taggings = [
            (row.user, (row.kind, row.item), row.tag)
            for row in dataset.with_ids("taggings").itertuples()
        ]
        self.plays = self._rolled_up(dataset.with_ids("listens"), "plays", sum)
        mean_of_tracks = fmean if dataset.ratings_roll_up else None
        self.ratings = self._rolled_up(dataset.with_ids("ratings"), "rating", mean_of_tracks)
        for user in self.users:
            plays = pd.DataFrame(
                [(kind, count) for (kind, _), count in self.plays[user].items()],
                columns=["kind", "plays"],
            )
            ranks = 100 * plays.groupby("kind")["plays"].rank(method="max", pct=True)
            self.ratings[user] = (
                dict(zip(self.plays[user], ranks, strict=True)) | self.ratings[user]
            )

    def _rolled_up(self, table, column, combine):
        given, below = defaultdict(dict), defaultdict(lambda: defaultdict(list))
        for row in table.itertuples():
            item = (row.kind, row.item)
            given[row.user][item] = getattr(row, column)
            for parent in self.albums(item) | self.artists(item) if combine else ():
                below[row.user][parent].append(getattr(row, column))
        return {
            user: {item: combine(parts) for item, parts in below[user].items()} | given[user]
            for user in self.users
        }

    def of_kind(self, kind):
        return [item for item in self.items if item[0] == kind]

    def parents(self, item, kind):
        return {parent for parent in self.catalogue.successors(item) if parent[0] == kind}

    def albums(self, item):
        return self.parents(item, "album")

    def artists(self, item):
        inherited = {artist for album in self.albums(item) for artist in self.artists(album)}
        return self.parents(item, "artist") or inherited

    def genres(self, item):
        given = self.parents(item, "genre")
        if given or item[0] != "artist":
            return given
        if any(parent[0] == "genre" for _, parent in self.catalogue.edges):
            music = [other for other in self.items if item in self.artists(other)]
            return {genre for other in music for genre in self.genres(other)}
        uses = Counter(tag for _, tagged, tag in self.taggings if tagged == item)
        return {("tag", tag) for tag in sorted(uses, key=lambda tag: (-uses[tag], tag))[:3]}

    def rated(self, user, items):
        return [self.ratings[user][item] for item in items if item in self.ratings[user]]

    def listeners(self, item):
        return {user for user in self.users if item in self.ratings[user]}


def mean(values):
    return fmean(values) if values else nan


def or_zero(value):
    return 0 if pd.isna(value) else value


def popular(music, user, item):
    return len(music.listeners(item)) or nan


def friends(music, user, item):
    return len(music.listeners(item) & set(music.friends[user])) or nan


def friends_of_friends(music, user, item, distant_weight=0.1, max_distant=2000):
    distances = nx.single_source_shortest_path_length(music.friends, user, cutoff=2)
    mutual = {
        other: len(nx.common_neighbors(music.friends, user, other))
        for other, distance in distances.items()
        if distance == 2
    }
    distant = {
        other
        for other in mutual
        if sum(count >= mutual[other] for count in mutual.values()) <= max_distant
    }
    listeners = music.listeners(item)
    return or_zero(friends(music, user, item)) + distant_weight * len(distant & listeners) or nan


def favourite_tags(music, user, count, by_plays=False):
    amounts = Counter()
    for tagger, item, tag in music.taggings:
        if tagger == user and not by_plays:
            amounts[tag] += 1
        elif tagger == user and item in music.ratings[user]:
            amounts[tag] += music.plays[user].get(item, music.ratings[user][item])
    return set(sorted(amounts, key=lambda t: (-amounts[t], music.tag_order.index(t)))[:count])


def top_tags(music, user, item, tags=16, by_plays=False, with_friends=False):
    carriers = {item} | music.albums(item) | music.parents(item, "artist")
    on_item = {(tagged, tag) for _, tagged, tag in music.taggings if tagged in carriers}
    people = [user, *(music.friends[user] if with_friends else ())]
    favourites = [favourite_tags(music, person, tags, by_plays) for person in people]
    return sum(tag in favourite for favourite in favourites for _, tag in on_item) or nan


def hierarchy(music, user, item, weights=(1, 1, 0), average=True):
    album, artist, genre = weights
    genres = music.genres(item)
    total = (
        album * or_zero(mean(music.rated(user, music.albums(item))))
        + artist * or_zero(mean(music.rated(user, music.artists(item))))
        + genre * sum(music.rated(user, genres))
    )
    return total / (album + artist + genre * len(genres)) if average else total


def _other_albums(music, item):
    albums = {a for a in music.of_kind("album") if music.artists(a) & music.artists(item)}
    return albums - music.albums(item) - {item}


def _artists_in(music, user, genres, max_artists):
    rated = [artist for artist in music.of_kind("artist") if artist in music.ratings[user]]
    return {artist for artist in rated[:max_artists] if music.genres(artist) & genres}


def expansion_parts(music, user, item, max_artists=500):
    artists = music.artists(item)
    wider_genres = music.genres(item).union(*map(music.genres, artists))
    groups = {
        "album": music.albums(item),
        "artist": artists,
        "genres": music.genres(item),
        "similar_albums": artists | _other_albums(music, item),
        "similar_genres": wider_genres,
        "similar_artists": _artists_in(music, user, wider_genres, max_artists) - artists - {item},
    }
    return {name: mean(music.rated(user, group)) for name, group in groups.items()}


def expansion(music, user, item, weights=(1, 1, 1, 1), max_artists=500):
    parts = expansion_parts(music, user, item, max_artists)
    names = ("album", "similar_albums", "similar_genres", "similar_artists")
    return sum(weight * or_zero(parts[name]) for name, weight in zip(names, weights, strict=True))


def tree_features(music, user, item, max_artists=500):
    groups = {
        "album_tracks": {t for t in music.of_kind("track") if music.albums(t) & music.albums(item)},
        "artist_albums": _other_albums(music, item),
        "genre_artists": _artists_in(music, user, music.genres(item), max_artists),
        "genres": music.genres(item),
    }
    features = {}
    for name, group in groups.items():
        ratings = music.rated(user, group - {item})
        features |= {
            f"{name}_min": min(ratings, default=nan),
            f"{name}_max": max(ratings, default=nan),
            f"{name}_mean": mean(ratings),
            f"{name}_count": len(ratings),
        }
    return features | {
        "album": mean(music.rated(user, music.albums(item))),
        "artist": mean(music.rated(user, music.artists(item))),
    }


def hamming(music, user, item, shared=5):
    def elements(each):
        return music.albums(each) | music.artists(each) | music.genres(each)

    by_distance = defaultdict(list)
    for other, rating in music.ratings[user].items():
        if (
            other[0] == item[0]
            and other != item
            and len(elements(other) & elements(item)) >= shared
        ):
            by_distance[len(elements(other) ^ elements(item))].append(rating)
    return mean(by_distance[min(by_distance)]) if by_distance else nan


def similar(music, user, item, threshold, items=None, tags=0, friends_only=False):
    """`items` and `tags` are how many of each are compared, with None for all."""

    def compared(person):
        heard = [each for each in music.of_kind(item[0]) if each in music.ratings[person]]
        heard.sort(key=lambda each: -music.ratings[person][each])
        return set(heard[:items]) | favourite_tags(music, person, tags)

    others = music.listeners(item) - {user}
    if friends_only:
        others &= set(music.friends[user])
    mine = compared(user)
    overlaps = [len(mine & theirs) / max(1, len(mine | theirs)) for theirs in map(compared, others)]
    return sum(overlap for overlap in overlaps if overlap > threshold) or nan
