"""Writing a matched history into the graph. Only what differs from the graph is written."""

import pandas as pd

from tunegraph.graph.database import Reader, Transaction
from tunegraph.graph.kinds import ITEM_KINDS, LABELS, LINK_TYPES
from tunegraph.graph.text import match_key
from tunegraph.graph.writes.derive import Touched, rebuild, within


def belongs_to_data_set(reader: Reader, user: str) -> bool:
    """Whether this id is taken by one of the data set's users."""
    return any(not row["personal"] for row in reader.read("history/user", user=user))


def place_history(transaction: Transaction, user: str, matched: pd.DataFrame) -> None:
    """Make the graph hold these plays of the user's, beside whatever the user added by hand."""
    transaction.write("history/merge-user", user=user)
    _add_personal_nodes(transaction, matched)

    wanted = matched.groupby("track_id").agg(plays=("plays", "sum"), time=("time", "min"))
    listens = {track: [int(plays), int(time)] for track, plays, time in wanted.itertuples()}
    present = {row[0]: row[1] for row in transaction.read("history/listens", user=user)}
    changes = [[track, 0, None] for track in present.keys() - listens.keys()]
    changes += [[track, *new] for track, new in listens.items() if present.get(track) != new[0]]
    if changes:
        transaction.write("history/set-listens", user=user, listens=changes)
        rebuild(within(transaction), Touched(listeners={user}))
        delete_unused_nodes(transaction)


def delete_unused_nodes(transaction: Transaction) -> None:
    """Delete the tracks, albums and artists that histories brought and that nobody has now."""
    for kind in ITEM_KINDS:
        transaction.write("history/delete-unused", label=LABELS[kind])


def _add_personal_nodes(transaction: Transaction, matched: pd.DataFrame) -> None:
    """Add what the catalogue lacks, under its most played spelling and on its most played album."""
    tracks = matched[~matched["track_known"]]
    on_albums = tracks.dropna(subset="album_id").drop_duplicates("track_id")
    missing = {
        "artist": matched[~matched["artist_known"]],
        "album": on_albums[~on_albums["album_known"]],
        "track": tracks,
    }
    for kind, rows in missing.items():
        nodes = rows.drop_duplicates(f"{kind}_id")
        transaction.write(
            "history/merge-nodes",
            label=LABELS[kind],
            nodes=[
                [id_, name, match_key(name)] for id_, name in nodes[[f"{kind}_id", kind]].values
            ],
        )
    for kind, parent, rows in (
        ("album", "artist", missing["album"]),
        ("track", "artist", tracks),
        ("track", "album", on_albums),
    ):
        transaction.write(
            "history/merge-links",
            label=LABELS[kind],
            type=LINK_TYPES[parent],
            parentLabel=LABELS[parent],
            links=rows[[f"{kind}_id", f"{parent}_id"]].drop_duplicates().values.tolist(),
        )
