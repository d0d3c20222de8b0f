"""A file of questions on its way to a file of answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log
from tunegraph.recommender.evaluation import measures
from tunegraph.recommender.evaluation.answers import best_three
from tunegraph.recommender.evaluation.files import (
    Source,
    hash_order,
    labels_for,
    read_any_pairs,
)
from tunegraph.recommender.evaluation.tasks import PICKS
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.base import Task


@dataclass(frozen=True, eq=False)
class Sheet:
    table: pd.DataFrame
    """`user` and `item` in the file's order, and a `label` where any is known."""
    task: Task
    kind: str

    @classmethod
    def read(cls, file: Source, labels: Source | None, kind: str | None) -> "Sheet":
        """Yahoo's files ask `pick-three`, and a table of pairs `will-listen`."""
        table = read_any_pairs(file)
        layout, named_kind = table.attrs.get("layout"), table.attrs["kind"]
        by_user = table.groupby("user", sort=False)["item"]
        odd = (by_user.size() != 2 * PICKS) | (by_user.nunique() != 2 * PICKS)
        picking = layout is not None and not (layout == "label rows" and odd.any())
        if picking and odd.any():
            raise TunegraphError(
                f"In {file}, user {odd.idxmax()} does not have six different tracks. "
                "Give each user once, with six."
            )
        if layout == "submission":
            del table["label"]  # Somebody's answers, and not the truth.
        if labels is not None:
            table["label"] = labels_for(table, labels)
        table.attrs.clear()
        if picking:
            return cls(table, "pick-three", kind or "track")
        return cls(table, "will-listen", kind or named_kind or "artist")

    @property
    def users(self) -> Ints:
        """A number for the user of each row, which does not follow the file's order."""
        return hash_order(self.table["user"])

    @property
    def labelled(self) -> Mask:
        if "label" not in self.table:
            return np.zeros(len(self.table), dtype=bool)
        return self.table["label"].notna().to_numpy()

    @property
    def labels(self) -> Mask:
        """Those of the labelled rows."""
        return self.table["label"].dropna().to_numpy(dtype=bool)

    def picks(self, scores: Floats) -> Mask:
        """Each user's three best rows."""
        users = self.users
        order = np.argsort(users, kind="stable")
        picked = np.empty(len(users), dtype=bool)
        pairs = Pairs(users, hash_order(self.table["item"]))[order]
        picked[order] = best_three(pairs, scores[order])
        return picked

    def filled_in(self, scores: Floats, answers: Mask, method: str) -> pd.DataFrame:
        """The answers. With labels, their measures are logged and kept in `attrs["measures"]`."""
        table = self.table[["user", "item"]].assign(score=scores, answer=answers)
        if (labelled := self.labelled).any():
            table["label"] = self.table["label"].astype("boolean")
            given = answers[labelled]
            found = measures.with_interval("accuracy", given == self.labels, self.users[labelled])
            if self.task == "will-listen":
                found |= measures.yes_no(given, self.labels)
            table.attrs["measures"] = {"method": method, **found, "pairs": len(given)}
            figures = ", ".join(f"{name} {value:.4f}" for name, value in found.items())
            log.info("%s on %s labelled pairs: %s.", method, f"{len(given):,}", figures)
        return table
