"""The latest evaluation's table, kept in the home for the report."""

import json
from dataclasses import dataclass

import pandas as pd

from tunegraph.graph.atomic import replacing
from tunegraph.graph.home import Home
from tunegraph.graph.progress import log


@dataclass(frozen=True, eq=False)
class Evaluation:
    table: pd.DataFrame
    task: str
    measure: str
    """The column of the main measure, which `ci_low` and `ci_high` belong to."""
    k: int
    kind: str
    split: str
    source: str
    dataset: str
    """The id of the data set that was loaded at the time."""
    made_up: bool
    """Whether the listeners were generated, as the sample's are."""


def save_latest(evaluation: Evaluation, home: Home) -> None:
    rows = json.loads(evaluation.table.to_json(orient="records"))
    with replacing(home.evaluation) as draft:
        draft.write_text(json.dumps(vars(evaluation) | {"table": rows}), encoding="utf-8")


def read_latest(home: Home) -> Evaluation | None:
    if not home.evaluation.exists():
        return None
    try:
        saved = json.loads(home.evaluation.read_text(encoding="utf-8"))
        return Evaluation(**saved | {"table": pd.DataFrame(saved["table"])})
    except (ValueError, TypeError, KeyError):
        log.warning("%s is damaged. `tunegraph evaluate` writes it again.", home.evaluation)
        return None
