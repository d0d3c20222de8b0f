"""The items that are most like an item."""

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Ints
from tunegraph.graph.database import Reader
from tunegraph.graph.progress import step
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Ranking
from tunegraph.recommender.scorers.base import best_cells
from tunegraph.recommender.serving import list_rules
from tunegraph.recommender.serving.guests import guest_who_likes
from tunegraph.recommender.serving.likeness import Likeness, likeness_in
from tunegraph.recommender.serving.naming import Naming

# Room for what is dropped afterwards: other spellings, and items deleted since training.
_SPARE = 50


def nearest(likeness: Likeness, items: Ints, kind: str, n: int) -> Ranking:
    """For each item, the `n` others of a kind that are most like it."""
    catalog = likeness.community.catalog
    span = catalog.span(kind)
    others = ~catalog.placeholders[span] & (items[:, None] != np.arange(span.start, span.stop))
    scores = likeness.scores(items, span)
    return best_cells(scores, others & (scores > 0), n, span.start)


@step("Comparing items")
def similar_items(
    graph: Reader, community: Community, item: int, kind: str, n: int
) -> pd.DataFrame:
    items = np.array([item])
    naming = Naming(graph, community.catalog, kind)
    ranking = nearest(likeness_in(community), items, kind, n + _SPARE)
    fan = guest_who_likes(items, community)
    ranking = naming.existing(list_rules.without_namesakes(ranking, fan, community.catalog))
    return pd.DataFrame(naming.columns(list_rules.first(ranking, n)))
