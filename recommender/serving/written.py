"""Lists and neighbours as relationships, so that Cypher can join them. No method reads them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tunegraph.graph.database import Database
from tunegraph.graph.home import Home
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.progress import step
from tunegraph.graph.writes.transaction import writing
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.serving.likeness import Likeness
from tunegraph.recommender.serving.similar import nearest

_NEIGHBOURS = 10
_BLOCK_CELLS = 8_000_000


def write_lists(
    database: Database, home: Home, users: Sequence[str], kind: str, lists: pd.DataFrame
) -> None:
    """Replace these users' RECOMMENDED relationships."""
    rows = lists.filter(["user", "id", "rank", "score", "reasons"]).to_dict("records")
    with writing(database, home) as writer:
        writer.write("serving/clear-recommended", users=list(users))
        writer.write("serving/write-recommended", rows=rows, label=LABELS[kind])


def write_neighbours(database: Database, home: Home, scorer: Scorer) -> None:
    """Replace the SIMILAR_TO relationships of each item of the scorer's kind."""
    catalog, span, label = scorer.community.catalog, scorer.span, LABELS[scorer.kind]
    likeness, size = Likeness(scorer.community), max(1, _BLOCK_CELLS // len(catalog))
    with step("Writing neighbours", span.stop - span.start) as advance:
        for start in range(span.start, span.stop, size):
            items = np.arange(start, min(start + size, span.stop))
            best = nearest(likeness, items, scorer.kind, _NEIGHBOURS)
            columns = {
                "item": catalog.ids[items[best.pairs.rows]],
                "neighbour": catalog.ids[best.pairs.items],
                "rank": best.pairs.places() + 1,
                "score": best.scores.astype(float).round(6),
            }
            rows = pd.DataFrame(columns).to_dict("records")
            with writing(database, home) as writer:
                writer.write("serving/clear-similar", items=list(catalog.ids[items]), label=label)
                writer.write("serving/write-similar", rows=rows, label=label)
            advance(len(items))
