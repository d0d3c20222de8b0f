"""Yahoo! Music, KDD Cup 2011 Track 2: ratings of tracks, albums, artists and genres."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tunegraph.graph.arrays import Ints
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.graph.readers.files import Member, find_member
from tunegraph.graph.readers.lines import Lines, as_series, is_filled, read_lines, stream_lines
from tunegraph.graph.readers.reading import Reading

NAME = "Yahoo! Music KDD Cup 2011"
GENERATED_FILE = "GENERATED.txt"
"""Marks a folder that holds generated data and not Yahoo's."""

_RATING_FILES = ("trainIdx2.txt", "trainItem2.txt")
_MISSING = "None"
_CATALOGUE_FIELDS = {
    "genre": ["genre"],
    "artist": ["artist"],
    "album": ["album", "artist"],
    "track": ["track", "album", "artist"],
}
"""The kinds of id that open a line of each catalogue file. Any further ids are genres."""


def recognises(members: list[Member]) -> bool:
    names = {name.lower() for name in (*_RATING_FILES, "trackData2.txt")}
    return any(member.name in names for member in members)


def read(path: Path, members: list[Member], encoding: str | None) -> Reading:
    """Read the ratings and the catalogue. Test files and labels are for `predict`."""
    train = find_member(members, *_RATING_FILES)
    files = {kind: find_member(members, f"{kind}Data2.txt") for kind in _CATALOGUE_FIELDS}
    if train is None or files["track"] is None:
        lacking = "trackData2.txt" if train else " or ".join(_RATING_FILES)
        raise TunegraphError(f"{path} lacks {lacking}. Give the whole folder of {NAME} files.")
    notes = [f"Ratings are from {train}, on a scale of 0 to 100."]
    notes += [
        f"There is no {kind}Data2.txt, so only {kind}s that other files mention are known."
        for kind, member in files.items()
        if member is None
    ]
    items, links = _read_catalogue({kind: m for kind, m in files.items() if m}, encoding)
    users, ratings, skipped = _read_ratings(train, pa.array(items["id"]), encoding)
    dataset = Dataset.from_rows(users=users, items=items, links=links, ratings=ratings)
    generated = find_member(members, GENERATED_FILE)
    source = f"generated data in the layout of {NAME}" if generated else NAME
    return Reading(dataset, source, notes, skipped, scale=100)


def read_blocks(
    member: Member, encoding: str | None, parse: Callable[[Lines], pd.DataFrame]
) -> tuple["pd.Series[str]", Ints, pd.DataFrame]:
    """Read lines `user|n`, each followed by n rows: the users, their n, and the parsed rows."""
    opening = "a user and a number of rows, such as 7|20"
    heads, positions, rows = [], [], []
    passed = 0
    with step(f"Reading {member.name}", None if member.is_compressed else member.size) as advance:
        for lines in stream_lines(member, encoding):
            is_head = lines.containing("|")
            if passed == 0:
                lines.require(is_head[:1], opening)
            heads.append(lines[is_head])
            positions.append(passed + np.flatnonzero(is_head))
            rows.append(parse(lines[~is_head]))
            passed += len(lines)
            advance(len(lines) + pc.sum(pc.binary_length(lines.text), min_count=0).as_py())
    if passed == 0:
        raise TunegraphError(f"{member} is empty. Get a fresh copy of the file.")

    head = Lines.join(member, heads)
    users, stated = head.fields("|", 2, opening)
    head.require(is_filled(users), opening)
    counts: Ints = np.diff(np.r_[*positions, passed]) - 1
    wrong = np.flatnonzero(counts != head.to_numbers(stated, opening, most=np.inf, whole=True))
    if wrong.size:
        head.refuse(wrong[0], f"the number of rows that follow, which is {counts[wrong[0]]}")
    return as_series(users), counts, pd.concat(rows, ignore_index=True)


def _read_catalogue(
    files: dict[str, Member], encoding: str | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The items, and the links between their row numbers."""
    read = {kind: read_lines(member, encoding) for kind, member in files.items()}
    mentions = pd.concat([_mentions(kind, lines) for kind, lines in read.items()])
    mentions = mentions[~mentions["id"].isin([_MISSING, ""])].reset_index(drop=True)

    items = mentions.drop_duplicates("id", ignore_index=True)
    ids = pd.Index(items["id"])
    numbers = ids.get_indexer(pd.Index(mentions["id"]))
    first_kinds = items["kind"].array.take(numbers)
    if (clashes := np.flatnonzero(first_kinds != mentions["kind"].array)).size:
        clash = mentions.iloc[clashes[0]]
        both = f"both {first_kinds[clashes[0]]} and {clash['kind']}"
        expected = f"each id to stand for one item ({clash['id']} is used as {both})"
        read[clash["file"]].refuse(clash["line"], expected)

    links = pd.DataFrame({"item": ids.get_indexer(pd.Index(mentions["of"])), "parent": numbers})
    return items[["kind", "id"]], links[links["item"] != links["parent"]].drop_duplicates()


def _mentions(file: str, lines: Lines) -> pd.DataFrame:
    """Every id in a catalogue file, with its kind and the id `of` the item on whose line it is."""
    kinds = _CATALOGUE_FIELDS[file]
    has_genres = len(kinds) > 1
    expected = "|".join([*kinds, "genre|genre..."]) if has_genres else f"the id of one {file}"
    fields = lines.fields("|", len(kinds), expected, allow_more=has_genres)
    own = as_series(fields[0])
    lines.require(own.str.fullmatch(r"[^\s,;]+") & (own != _MISSING), expected)

    every_line = np.arange(len(lines))
    columns = [
        *((kind, every_line, field) for kind, field in zip(kinds, fields, strict=True)),
        ("genre", *lines.further_fields("|", len(kinds))),
    ]
    return pd.concat(
        pd.DataFrame({"id": as_series(field), "of": own.array.take(line), "line": line}).assign(
            kind=kind, file=file
        )
        for kind, line, field in columns
    )


def _read_ratings(
    member: Member, item_ids: pa.Array, encoding: str | None
) -> tuple[pd.DataFrame, pd.DataFrame, Counter[str]]:
    """The users, their ratings by row number, and the rows left out."""
    expected = "an item, a tab and a rating from 0 to 100"

    def parse(lines: Lines) -> pd.DataFrame:
        items, ratings = lines.fields("\t", 2, expected)
        return pd.DataFrame(
            {
                "item": pc.index_in(items, item_ids).fill_null(-1).to_numpy(),
                "rating": lines.to_numbers(ratings, expected, most=100, whole=False).astype("f4"),
            }
        )

    owners, counts, ratings = read_blocks(member, encoding, parse)
    numbers, user_ids = owners.factorize()
    ratings["user"] = np.repeat(numbers.astype(np.int32), counts)

    skipped: Counter[str] = Counter()
    if unknown := int((ratings["item"] < 0).sum()):
        skipped["a rating of an item that no catalogue file lists"] = unknown
        ratings = ratings[ratings["item"] >= 0]
    if ratings.empty:
        raise TunegraphError(
            f"{member} rates nothing in the catalogue files. Check that they belong together."
        )
    if repeats := _count_repeats(ratings, len(item_ids)):
        skipped["a rating that a later one of the same item replaces"] = repeats
        ratings = ratings.drop_duplicates(["user", "item"], keep="last")
    return pd.DataFrame({"id": user_ids}), ratings, skipped


def _count_repeats(ratings: pd.DataFrame, items: int) -> int:
    """Sorting in place takes a fraction of the memory that `duplicated` would."""
    pairs = ratings["user"].to_numpy(np.int64, copy=True)
    pairs *= items
    pairs += ratings["item"].to_numpy()
    pairs.sort()
    return int(np.count_nonzero(pairs[1:] == pairs[:-1]))
