"""Files of questions, labels and answers, and the ids in them."""

import os
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Ints
from tunegraph.graph.atomic import replacing
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log
from tunegraph.graph.readers.delimited import read_pairs
from tunegraph.graph.readers.questions import layout_of, read_labels, read_questions
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.scorers.base import Task
from tunegraph.recommender.terminal.formats import write_csv
from tunegraph.recommender.terminal.results import show

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_any_pairs(source: Source) -> pd.DataFrame:
    """`user`, `item` and perhaps `label`, from a table or from any of Yahoo's layouts.

    `attrs["kind"]` is the kind that the file names, and `attrs["layout"]` Yahoo's layout, if any.
    """
    if isinstance(source, pd.DataFrame) or (layout := layout_of(source)) is None:
        return read_pairs(source)
    table = read_questions(source) if layout == "questions" else read_labels(source)
    # Rows of user|item|label are a natural way to write pairs of any kind.
    table.attrs = {"layout": layout, "kind": None if layout == "label rows" else "track"}
    return table


def labels_for(asked: pd.DataFrame, source: Source) -> "pd.Series[bool]":
    """The label that a file gives each asked pair, or NA."""
    given = read_any_pairs(source)
    name = "The table" if isinstance(source, pd.DataFrame) else os.fspath(source)
    if "label" not in given:
        raise TunegraphError(f"{name} has no labels. Add a column `label` of 0 and 1.")
    given = given.drop_duplicates(["user", "item", "label"])
    if (clashes := given.duplicated(["user", "item"])).any():
        user, item = given.loc[clashes, ["user", "item"]].iloc[0]
        raise TunegraphError(f"{name} gives both 0 and 1 for user {user}, item {item}. Keep one.")
    return asked[["user", "item"]].merge(given, how="left")["label"].astype("boolean")


def positions_of(ids: "pd.Series[str]", catalog: Catalog, kind: str) -> Ints:
    """Catalogue positions. Ids that it lacks follow its end, in an order that says nothing."""
    positions = catalog.positions(kind, ids.tolist())
    lacking = positions < 0
    positions[lacking] = len(catalog) + hash_order(ids[lacking])
    return positions


def hash_order(ids: "pd.Series[str]") -> Ints:
    """A number for each distinct id, which follows neither the ids nor their order."""
    return np.unique(pd.util.hash_array(ids.to_numpy(dtype=object)), return_inverse=True)[1]


def write_answers(answers: pd.DataFrame, task: Task, output: Path) -> None:
    """JSON or Parquet if the name says so, and else CSV: for `pick-three`, a submission."""
    if output.suffix.lower() in (".json", ".parquet"):
        show(answers, "csv", output)
        return
    if task == "pick-three":
        pairs = answers["user"] + "_" + answers["item"]
        answers = pd.DataFrame({"TrackID": pairs, "Predictor": answers["answer"].astype(int)})
    with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        write_csv([answers], stream)
    log.info("Wrote %s.", output)
