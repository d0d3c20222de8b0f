"""The table of methods."""

import pandas as pd

from tunegraph.graph.database import Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.extract import extract_outline
from tunegraph.graph.kinds import ITEM_KINDS
from tunegraph.graph.marker import read_marker
from tunegraph.graph.progress import step
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.registry import all_methods


def list_methods(graph: Reader | None) -> pd.DataFrame:
    """A row for each method. `graph` is None where there is no database yet."""
    outline = None
    if graph is not None and read_marker(graph):
        # What a method needs is in the catalogue, friendships and tags, so listens stay unread.
        with step("Reading the catalogue"):
            outline = Community.of(Dataset.from_rows(**extract_outline(graph).tables))
    rows = []
    for method in all_methods().values():
        obstacle = "no data set is loaded" if outline is None else _obstacle(method, outline)
        rows.append(
            {
                "method": method.name,
                "summary": method.summary,
                "runs_in": method.runs_in,
                "supported": not obstacle,
                "why_not": obstacle,
                "settings": " ".join(
                    f"{name}={'auto' if value is None else value}"
                    for name, value in method.settings.items()
                ),
            }
        )
    return pd.DataFrame(rows)


def _obstacle(method: Method, community: Community) -> str:
    """Why the method can score no kind of item that the data has, or nothing if it can."""
    kinds = [kind for kind in ITEM_KINDS if community.catalog.of_kind(kind).any()]
    reasons = [method.lacks(community, kind) or "" for kind in kinds]
    return min(reasons, key=len, default="the data has no items")
