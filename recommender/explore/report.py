"""The report: one HTML page that needs no other file, no script and no network."""

from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from tunegraph.graph.atomic import replacing
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.home import Home
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import step
from tunegraph.graph.stats import count_graph
from tunegraph.graph.text import printable
from tunegraph.recommender.evaluation.latest import read_latest
from tunegraph.recommender.evaluation.request import is_made_up
from tunegraph.recommender.explore import charts
from tunegraph.recommender.explore import report_figures as figures
from tunegraph.recommender.explore.communities import find_communities
from tunegraph.recommender.explore.report_evaluation import evaluation_charts

_ASSETS = Path(__file__).parent / "assets"


def write_report(database: Database, home: Home, path: Path) -> None:
    if path.is_dir():
        raise TunegraphError(f"{path} is a folder. Name a file, such as report.html.")
    require_data(database)
    with replacing(path) as draft:
        draft.touch()  # A place that cannot be written fails before the work, not after.
        facts = _gather(database, home)
        with step("Drawing the report"):
            draft.write_text(_render(facts), encoding="utf-8")


def _gather(database: Database, home: Home) -> dict[str, Any]:
    with home.lock("write", "another write"):  # So that all the figures are of one graph.
        marker = require_data(database)
        counts = count_graph(database)
        dataset = extract(database)
        with step("Counting listeners"):
            audiences = figures.read_audiences(database)
        communities = None
        if len(dataset.friendships) and audiences:
            kind = next(iter(audiences))
            with step("Finding communities"):
                communities = find_communities(database, dataset, kind, audiences[kind])
    with step("Measuring"):
        spreads = figures.spreads(dataset, audiences)
        latest = read_latest(home)
        return {
            "source": marker.source,
            "made_up": is_made_up(marker),
            "today": date.today(),
            "counts": counts,
            "dataset": dataset,
            "audiences": audiences,
            "spreads": spreads,
            "ranges": figures.ranges(dataset, spreads),
            "outliers": figures.outliers(dataset),
            "communities": communities,
            "evaluation": latest if latest and latest.dataset == marker.dataset else None,
            "evaluated_other_data": latest is not None,
        }


def _render(facts: dict[str, Any]) -> str:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_spelled_out,
        trim_blocks=True,
    )
    templates.filters |= {"number": _number, "percent": "{:.0%}".format}
    return templates.get_template("report.html.jinja").render(
        facts, charts=charts, tail=figures.tail, evaluation_charts=evaluation_charts
    )


def _spelled_out(value: object) -> object:
    """Escaping leaves control characters, which would act if the file went to a terminal."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _number(value: Any, decimals: int = 1) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    return f"{value:,.0f}" if value == int(value) else f"{value:,.{decimals}f}"
