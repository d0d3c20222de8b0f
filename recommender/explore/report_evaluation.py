"""The charts of the latest evaluation."""

import pandas as pd
from markupsafe import Markup

from tunegraph.recommender.evaluation.latest import Evaluation
from tunegraph.recommender.explore import charts

# The column, its title, and whether less is better. Others are only in the table.
_MEASURES = [
    ("recall", "Recall", False),
    ("f1", "F1", False),
    ("coverage", "Share of the catalogue recommended", False),
    ("rmse", "Rating error (RMSE)", True),
    ("seconds", "Seconds to train and score", True),
]
_MAIN_TITLES = {"ndcg": "NDCG", "accuracy": "Accuracy"}


def evaluation_charts(evaluation: Evaluation) -> dict[str, Markup]:
    """A chart of the methods for each measure, by its title. The main measure comes first."""
    table = evaluation.table
    if "history" in table:
        table = table[table["history"] == "all"]
    main = f"{_MAIN_TITLES.get(evaluation.measure, evaluation.measure)}, with its 95% interval"
    drawn = {}
    for column, title, less_is_better in [(evaluation.measure, main, False), *_MEASURES]:
        if column in table and len(rows := table.dropna(subset=column)):
            rows = rows.sort_values(column, ascending=less_is_better, kind="stable")
            drawn[title] = charts.bars(
                rows["method"].tolist(),
                rows[column].tolist(),
                "less is better" if less_is_better else "more is better",
                style="{:,.2f}" if less_is_better else "{:.3f}",
                margins=_margins(rows, column) if column == evaluation.measure else None,
            )
    return drawn


def _margins(rows: pd.DataFrame, column: str) -> list[list[float]]:
    ends = (rows["ci_low"].astype(float), rows["ci_high"].astype(float))
    return [(end - rows[column]).abs().fillna(0).tolist() for end in ends]
