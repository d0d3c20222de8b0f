"""Yahoo's test files, labels and submissions, as tables of text ids in the file's order."""

import os
import re
from typing import Literal, TypeAlias

import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.columns import header_key
from tunegraph.graph.readers.delimited import read_pairs, read_table
from tunegraph.graph.readers.files import only_member
from tunegraph.graph.readers.lines import Lines, as_series, is_filled
from tunegraph.graph.readers.yahoo import read_blocks

File: TypeAlias = str | os.PathLike[str]
Layout: TypeAlias = Literal["questions", "label blocks", "label rows", "submission"]

_OPENINGS: dict[Layout, str] = {
    "questions": r"\s*[^|\s]+ *\| *\d+\s+[^|\s]+[ \t]*([\r\n]|$)",
    "label blocks": r"\s*[^|\s]+ *\| *\d+\s+[^|\s]+ *\t",
    "label rows": r"\s*\d[^|\s]* *\| *[^|\s]+ *\|",
    "submission": r"(?is).{0,500}\b(Track.?ID\W+Predictor|Predictor\W+Track.?ID)\b",
}
_SUBMISSION_COLUMNS = ("trackid", "predictor")


def layout_of(file: File, *, encoding: str | None = None) -> Layout | None:
    """Which of Yahoo's layouts a file is in, by how it opens."""
    head = only_member(file).head(encoding)
    return next((name for name, opening in _OPENINGS.items() if re.match(opening, head)), None)


def read_questions(file: File, *, encoding: str | None = None) -> pd.DataFrame:
    """A test file's `user` and `item`: lines `user|6`, each followed by six tracks."""

    def parse(lines: Lines) -> pd.DataFrame:
        (tracks,) = lines.fields("\t", 1, "the id of one track")
        return pd.DataFrame({"item": as_series(tracks)})

    owners, counts, rows = read_blocks(only_member(file), encoding, parse)
    return _with_users(rows, owners.repeat(counts.tolist()), file)


def read_labels(file: File, *, encoding: str | None = None) -> pd.DataFrame:
    """`user`, `item` and a `label` of 0 or 1, from either layout of labels or a submission."""
    member, layout = only_member(file), layout_of(file, encoding=encoding)
    if layout == "submission":
        return read_submission(file, encoding=encoding)
    if layout in ("label blocks", "questions"):
        owners, counts, rows = read_blocks(member, encoding, _labelled)
        return _with_users(rows, owners.repeat(counts.tolist()), file)
    pairs = read_pairs(member, encoding=encoding)
    if "label" not in pairs:
        raise TunegraphError(f"{file} has no labels. Its rows should be user|track|0 or 1.")
    return pairs


def read_submission(file: File, *, encoding: str | None = None) -> pd.DataFrame:
    """`user`, `item` and the predicted `label`, from rows `user_track,0 or 1`."""
    table = read_table(only_member(file), encoding=encoding, known=_SUBMISSION_COLUMNS)
    headings = {header_key(str(heading)): str(heading) for heading in table.cells}
    if not all(name in headings for name in _SUBMISSION_COLUMNS):
        raise TunegraphError(f"{file} is not a submission. Its header must be TrackID,Predictor.")
    pair, answer = (headings[name] for name in _SUBMISSION_COLUMNS)
    ids = table.cells[pair].str.extract(r"^([^_]+)_(.+)$")
    table.refuse(pair, ids[0].isna(), "is not a user and a track. Write them as 7_1234.")
    labels = pd.to_numeric(table.cells[answer], errors="coerce")
    table.refuse(answer, ~labels.isin([0, 1]), "is not an answer. Write 0 or 1.")
    return _with_users(
        pd.DataFrame({"item": ids[1], "label": labels.astype("int64")}), ids[0], file
    )


def _labelled(lines: Lines) -> pd.DataFrame:
    expected = "a track, a tab and 0 or 1"
    tracks, labels = lines.fields("\t", 2, expected)
    lines.require(is_filled(tracks), expected)
    numbers = lines.to_numbers(labels, expected, most=1, whole=True)
    return pd.DataFrame({"item": as_series(tracks), "label": numbers.astype("int64")})


def _with_users(rows: pd.DataFrame, users: "pd.Series[str]", file: File) -> pd.DataFrame:
    if rows.empty:
        raise TunegraphError(f"{file} has no rows. Check that this is the right file.")
    rows = rows.reset_index(drop=True)
    rows.insert(0, "user", users.reset_index(drop=True))
    return rows
