"""HetRec 2011 Last.fm: plays of artists, friendships and tags, in tab-separated files."""

from collections import Counter
from pathlib import Path

import pandas as pd

from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.files import Member, find_member
from tunegraph.graph.readers.lines import as_series, is_filled, read_lines
from tunegraph.graph.readers.reading import Reading

NAME = "HetRec 2011 Last.fm"

_MOST_PLAYS = 10**12


def recognises(members: list[Member]) -> bool:
    # The file of plays on its own is a plain table.
    return len(members) > 1 and any(member.name == "user_artists.dat" for member in members)


def read(path: Path, members: list[Member], encoding: str | None) -> Reading:
    """Read the archive or its folder. The files of friendships and of tags may be absent."""

    def required(name: str) -> Member:
        if (member := find_member(members, name)) is None:
            raise TunegraphError(f"{path} lacks {name}. Give the whole {NAME} zip or folder.")
        return member

    notes = []
    skipped: Counter[str] = Counter()

    def kept(rows: pd.DataFrame, keep: "pd.Series[bool]", cause: str) -> pd.DataFrame:
        skipped[cause] += int((~keep).sum())
        return rows[keep]

    artists = _read_table(required("artists.dat"), encoding, id="id", name="name")
    tables = {"items": artists.assign(kind="artist")}

    plays = required("user_artists.dat")
    rows = _read_table(plays, encoding, user="userID", item="artistID", plays="weight")
    rows = kept(rows, rows["item"].isin(artists["id"]), "plays of an artist that artists.dat lacks")
    rows = kept(rows, rows["plays"] > 0, "a play count of 0")
    if rows.empty:
        raise TunegraphError(f"{plays} holds no plays of known artists. Get a fresh copy.")
    tables["listens"] = rows.assign(kind="artist")

    if friends := find_member(members, "user_friends.dat"):
        rows = _read_table(friends, encoding, user="userID", friend="friendID")
        tables["friendships"] = kept(rows, rows["user"] != rows["friend"], "a user's own friend")
    else:
        notes.append("There is no user_friends.dat, so there are no friendships.")

    tagged = find_member(members, "user_taggedartists.dat", "user_taggedartists-timestamps.dat")
    if tagged:
        tags = _read_table(required("tags.dat"), encoding or "latin-1", id="tagID", name="tagValue")
        rows = _read_table(tagged, encoding, user="userID", item="artistID", tag="tagID")
        known = rows["item"].isin(artists["id"])
        rows = kept(rows, known, "a tag on an artist that artists.dat lacks")
        rows = kept(rows, rows["tag"].isin(tags["id"]), "a tag that tags.dat lacks")
        tables |= {"tags": tags, "taggings": rows.assign(kind="artist")}
    else:
        notes.append("There is no user_taggedartists.dat, so there are no tags.")

    return Reading(Dataset.from_ids(**tables), NAME, notes, +skipped)


def _read_table(member: Member, encoding: str | None, **headings: str) -> pd.DataFrame:
    """The columns with these headings, under our names for them."""
    lines = read_lines(member, encoding)
    expected = f"{', '.join(headings.values())}, separated by tabs"
    if not lines:
        raise TunegraphError(f"{member} is empty. It should hold {expected}. Get a fresh copy.")
    header = [heading.strip().lower() for heading in lines.text[0].as_py().split("\t")]
    if any(heading.lower() not in header for heading in headings.values()):
        lines.refuse(0, f"a header with {expected}")
    positions = {column: header.index(heading.lower()) for column, heading in headings.items()}

    rows = lines[1:]
    fields = rows.fields("\t", max(positions.values()) + 1, expected, allow_more=True)
    table = pd.DataFrame()
    for column, position in positions.items():
        field = fields[position]
        rows.require(is_filled(field), expected)
        if column == "plays":
            whole_number = "a whole number of plays"
            table[column] = rows.to_numbers(field, whole_number, most=_MOST_PLAYS, whole=True)
        else:
            table[column] = as_series(field)
    return table
