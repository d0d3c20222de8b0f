"""Small awkward data sets, and the whole graph that each should give, worked out in pandas."""

import numpy as np
import pandas as pd

from tunegraph.graph.dataset import NODE_TABLES, REFERENCES, Dataset
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.writes.load import load_dataset

PAIR = ["user", "kind", "item"]
LINK = ["kind", "item", "parent_kind", "parent"]
LINK_TYPES = {"album": "ON_ALBUM", "artist": "BY", "genre": "IN_GENRE"}
SIZES = {"track": 14, "album": 5, "artist": 5, "genre": 4}


def random_dataset(seed, *, genres=True, rated_kinds=tuple(SIZES), users=6):
    """Ids collide between kinds, links are missing or double, and play counts tie."""
    rng = np.random.default_rng(seed)

    def some(kind, size=None):
        return rng.integers(0, SIZES[kind], size).astype(str)

    def pairs(kinds, rows):
        drawn = [(f"u{rng.integers(users)}", k, str(some(k))) for k in rng.choice(kinds, rows)]
        return pd.DataFrame(drawn, columns=PAIR)

    shapes = [("track", "album", 11), ("track", "artist", 9), ("album", "artist", 5)]
    if genres:
        shapes += [("track", "genre", 8), ("album", "genre", 3), ("artist", "genre", 2)]
    links = [
        (kind, item, above, parent)
        for kind, above, rows in shapes
        for item, parent in zip(some(kind, rows), some(above, rows), strict=True)
    ]
    played = ["track", "track", "track", "album", "artist"]
    listens = pairs(played, 40).assign(plays=rng.integers(1, 5, 40))
    listens["time"] = np.where(rng.random(40) < 0.8, rng.integers(10**9, 2 * 10**9, 40), np.nan)
    rated = [kind for kind in rated_kinds if genres or kind != "genre"]
    friends = [[f"u{u}" for u in rng.choice(users, 2, replace=False)] for _ in range(5)]
    return Dataset.from_ids(
        items=pd.DataFrame({"kind": ["artist"], "id": ["0"], "name": [f'Björk "{seed}",\n\\ x']}),
        links=pd.DataFrame(links, columns=LINK),
        listens=listens,
        ratings=pairs(rated, 20).assign(rating=rng.choice([0, 33.3, 50, 100], 20)),
        friendships=pd.DataFrame(friends, columns=["user", "friend"]),
        taggings=pairs(["artist", "artist", "track"], 45).assign(
            tag=rng.choice(["007", "NA", "a;b", "calm", "loud", "é"], 45)
        ),
    )


def load(app, dataset, **options):
    """Load through anything that has a `database` and a `home`."""
    return load_dataset(app.database, app.home, Reading(dataset, "a test"), **options)


def by_ids(dataset):
    return {name: dataset.with_ids(name) for name in (*NODE_TABLES, *REFERENCES)}


def added(old, new):
    """The tables, by ids, after `load --add`."""
    old, new = by_ids(old), by_ids(new)
    both = {name: pd.concat([old[name], new[name]], ignore_index=True) for name in old}
    if "time" in both["listens"]:
        both["listens"]["time"] = both["listens"].groupby(PAIR)["time"].transform("last")
    both["listens"] = both["listens"].drop_duplicates(PAIR, keep="last")
    return Dataset.from_ids(**both | {"items": both["items"].iloc[::-1]})


def cypher(database, text, **parameters):
    """Run Cypher as a person would by hand."""
    with database.session(write=True) as session:
        return session.run(text, parameters).values()


def last_commit(database):
    """A bookmark names the last transaction that was committed, by anyone."""
    with database.session() as session:
        session.run("RETURN 1").consume()
        (bookmark,) = session.last_bookmarks().raw_values
    return bookmark


def snapshot(database):
    return snapshot_by(lambda text: cypher(database, text))


def snapshot_by(run):
    """Every node and relationship but for the marker, as a sorted list that shows duplicates."""
    nodes = run("MATCH (n:!Tunegraph) RETURN labels(n)[0], n.id, n {.name, .derived}")
    edges = run(
        "MATCH (a)-[r]->(b) RETURN type(r), labels(a)[0], a.id, labels(b)[0], b.id, properties(r)"
    )
    return sorted(_line(*row[:-1], **row[-1]) for row in [*nodes, *edges])


def expected(dataset, *, roll_up=None):
    """What `snapshot` should find for these given facts."""
    tables = by_ids(dataset)
    roll_up = dataset.ratings_roll_up if roll_up is None else roll_up
    links, taggings = tables["links"], tables["taggings"]
    above = _ancestors(links)
    listens = _fill(tables["listens"], _rolled_up(tables["listens"], above, "plays", "sum"))
    ratings = tables["ratings"]
    if roll_up:
        ratings = _fill(
            ratings, _rolled_up(ratings.query("kind == 'track'"), above, "rating", "mean")
        )
    ranks = listens.groupby(["user", "kind"])["plays"].rank(method="max", pct=True)
    ratings = _fill(ratings, listens[PAIR].assign(rating=100 * ranks))
    has_tag = taggings.groupby(["kind", "item", "tag"]).size()

    lines = [_line("User", id_, name=name) for id_, name in tables["users"].values]
    lines += [_line("Tag", id_, name=name) for id_, name in tables["tags"].values]
    lines += [_line(kind.title(), id_, name=name) for kind, id_, name in tables["items"].values]
    lines += [_line("FRIEND", "User", a, "User", b) for a, b in tables["friendships"].values]
    for kind, item, parent_kind, parent in links[LINK].values:
        lines.append(
            _line(LINK_TYPES[parent_kind], kind.title(), item, parent_kind.title(), parent)
        )
    tagged = taggings.groupby(PAIR)["tag"].agg(sorted).reset_index(name="tags")
    for type_, table in (("LISTENED", listens), ("RATED", ratings), ("TAGGED", tagged)):
        for row in table.to_dict("records"):
            user, kind, item = map(row.pop, PAIR)
            lines.append(_line(type_, "User", user, kind.title(), item, **row))
    for (kind, item, tag), users in has_tag.items():
        lines.append(_line("HAS_TAG", kind.title(), item, "Tag", tag, users=users, derived=True))
    for (user, tag), times in taggings.groupby(["user", "tag"]).size().items():
        lines.append(_line("USES_TAG", "User", user, "Tag", tag, times=times, derived=True))
    return sorted(lines + _genre_lines(tables, above, has_tag))


def _genre_lines(tables, above, has_tag):
    lines = []
    if (tables["items"]["kind"] == "genre").any():
        genres = tables["links"].query("parent_kind == 'genre'").rename(columns={"parent": "genre"})
        own = genres.query("kind == 'artist'")["item"]
        taken = above.query("parent_kind == 'artist'").merge(genres, on=["kind", "item"])
        pairs = taken.loc[~taken["parent"].isin(own), ["parent", "genre"]].drop_duplicates().values
    else:
        uses = has_tag.reset_index(name="users").query("kind == 'artist'")
        uses = uses.merge(tables["tags"], left_on="tag", right_on="id")
        top = uses.sort_values(["users", "name"], ascending=[False, True]).groupby("item").head(3)
        pairs = [(artist, f"tag:{tag}") for artist, tag in top[["item", "tag"]].values]
        for tag, name in top[["tag", "name"]].drop_duplicates().values:
            lines.append(_line("Genre", f"tag:{tag}", name=name, derived=True))
    return lines + [_line("IN_GENRE", "Artist", a, "Genre", g, derived=True) for a, g in pairs]


def _ancestors(links):
    direct = links.query("parent_kind != 'genre'")[LINK]
    credited = direct.query("kind == 'track' and parent_kind == 'artist'")["item"]
    uncredited = direct[(direct["parent_kind"] == "album") & ~direct["item"].isin(credited)]
    albums = direct.query("kind == 'album'")
    inherited = uncredited.merge(albums, left_on="parent", right_on="item")
    inherited = inherited[["kind_x", "item_x", "parent_kind_y", "parent_y"]].set_axis(LINK, axis=1)
    return pd.concat([direct, inherited]).drop_duplicates()


def _rolled_up(edges, above, value, how):
    groups = edges.merge(above, on=["kind", "item"]).groupby(["user", "parent_kind", "parent"])
    return groups[value].agg(how).rename_axis(PAIR).reset_index()


def _fill(given, derived):
    return pd.concat([given, derived.assign(derived=True)], ignore_index=True).drop_duplicates(PAIR)


def _line(*ends, **properties):
    if ends[0] == "FRIEND":
        ends = ("FRIEND", *sorted(ends[2::2]))
    # The nudge keeps a mean such as 58.325 from rounding by the order of its sum.
    shown = {
        name: value if isinstance(value, str | list) else round(float(value) + 1e-4, 2)
        for name, value in sorted(properties.items())
        if isinstance(value, list) or pd.notna(value)
    }
    return f"{' '.join(map(str, ends))} {shown}"
