"""Small seeded communities with two tastes, for tests of evaluation."""

import numpy as np
import pandas as pd

from support import graphs
from tunegraph.graph.dataset import Dataset
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.split import Split


def artist_listeners(users=60, artists=60):
    """Dated plays of artists, with friends and tags. Half the listens are also tagged."""
    rng = np.random.default_rng(0)
    listens = _tastes(rng, users, artists, "artist", lambda artist: artist)
    listens["plays"] = rng.integers(1, 50, len(listens))
    listens["time"] = rng.integers(10**9, 2 * 10**9, len(listens)).astype(float)
    return Dataset.from_ids(listens=listens, **_social(rng, users, listens))


def track_listeners(users=50, tracks=96, *, rated=False):
    """Plays, or ratings, of tracks: two on an album, and four by an artist."""
    rng = np.random.default_rng(1)
    heard = _tastes(rng, users, tracks, "track", lambda track: track // 4)
    links = pd.DataFrame(
        [
            link
            for track in range(tracks)
            for link in (
                ("track", f"t{track}", "album", f"b{track // 2}"),
                ("album", f"b{track // 2}", "artist", f"a{track // 4}"),
                ("track", f"t{track}", "genre", f"g{track // 4 % 6}"),
            )
        ],
        columns=["kind", "item", "parent_kind", "parent"],
    )
    if rated:
        to_taste = (
            heard["user"].str[1:].astype(int) % 2 == heard["item"].str[1:].astype(int) // 4 % 2
        )
        ratings = heard.assign(rating=to_taste * rng.choice([50, 90, 100], len(heard)))
        return Dataset.from_ids(links=links, ratings=ratings)
    listens = heard.assign(plays=rng.integers(1, 9, len(heard)))
    return Dataset.from_ids(links=links, listens=listens, **_social(rng, users, heard))


def in_memory(dataset):
    """A split for Python methods, which never open the graph."""
    return Split(None, None, dataset, Catalog.of(dataset))


def load(app, dataset):
    graphs.load(app, dataset, replace=True)


def whole_graph(database):
    """Every node and relationship with its properties, derived ones and the marker included."""
    with database.session() as session:
        nodes = session.run("MATCH (n) RETURN labels(n), properties(n)").values()
        edges = session.run("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)").values()
    return sorted(repr([*row[:-1], sorted(row[-1].items())]) for row in nodes + edges)


def _tastes(rng, users, items, kind, artist_of):
    """Users mostly hear the artists of their own parity."""
    same = np.arange(users)[:, None] % 2 == artist_of(np.arange(items)) % 2
    user, item = np.nonzero(rng.random((users, items)) < np.where(same, 0.5, 0.02))
    return pd.DataFrame(
        {"user": [f"u{u}" for u in user], "kind": kind, "item": [f"{kind[0]}{i}" for i in item]}
    )


def _social(rng, users, heard):
    tagged = heard.loc[rng.random(len(heard)) < 0.5, ["user", "kind", "item"]]
    friends = [(f"u{u}", f"u{(u + step) % users}") for u in range(users) for step in (2, 6)]
    return {
        "taggings": tagged.assign(tag=[f"tag{t}" for t in rng.integers(0, 25, len(tagged))]),
        "friendships": pd.DataFrame(friends, columns=["user", "friend"]),
    }
