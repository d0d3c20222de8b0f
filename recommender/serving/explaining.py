"""One user and one item: each part's share in the score, and the paths between them."""

from typing import Any

import numpy as np
import pandas as pd

from tunegraph.recommender.blend.part import Features
from tunegraph.recommender.blend.ranker import part_of
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.blend import Blend
from tunegraph.recommender.serving.reasons import Reasoner, family_of


def explanation(
    blend: Blend, reasoner: Reasoner, user: Histories, item: int, listed: list[str]
) -> pd.DataFrame:
    """A row for the blend, and then one for each part, the weightiest first."""
    graph, pair = reasoner.graph, Pairs(np.array([0]), np.array([item]))
    features = blend.evidence.features(user, pair, graph)
    effects = blend.effects(features, lambda part: part if family_of(part) else None)
    if user.blank[0]:  # The score is then popularity alone, and not the ranker's.
        effects = {"popularity": np.array([np.nan])}
    (ties,) = reasoner.ties(user, pair)
    rows: list[dict[str, Any]] = [
        {
            "part": "blend",
            "score": round(float(blend.score(user, pair, graph)[0]), 6),
            "reasons": [_standing(blend.community.catalog, user, item, listed)],
        }
    ]
    for part in sorted(effects, key=lambda part: -effects[part][0]):
        # Parts of one family share a reason, which goes to the weightiest.
        reason = ties.pop(family_of(part) or "", None)
        rows.append(
            {
                "part": part,
                "score": _main_value(features, part),
                "effect": round(float(effects[part][0]), 3),
                "reasons": [reason.text] if reason else [],
                "paths": reason.paths if reason else [],
            }
        )
    rows[0]["paths"] = []
    return pd.DataFrame(rows, columns=["part", "score", "effect", "reasons", "paths"])


def _main_value(features: Features, part: str) -> float:
    """The part's first feature that has a value."""
    values = (float(each[0]) for name, each in features.items() if part_of(name) == part)
    return round(next((value for value in values if not np.isnan(value)), np.nan), 6)


def _standing(catalog: Catalog, user: Histories, item: int, listed: list[str]) -> str:
    if item in user.known(catalog).indices:
        return "already known to this user, so never recommended"
    if catalog.placeholders[item]:
        return "a placeholder, so never recommended"
    if catalog.ids[item] in listed:
        return f"number {listed.index(catalog.ids[item]) + 1} for this user"
    return f"not among this user's first {len(listed)}"
