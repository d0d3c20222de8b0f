"""Random walks of three steps, with popular items held back.

Paudel, Christoffel, Newell and Bernstein, "Updatable, Accurate, Diverse, and Scalable
Recommendations for Interactive Applications", 2016.
"""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, row_sizes, with_values
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.neighbours import NeighbourScorer


@dataclass(eq=False)
class Rp3(NeighbourScorer):
    """The chance of a walk from the user to an item, to another listener, and to the candidate."""

    alpha: float = 0.6
    """The power of each step's probability."""
    beta: float = 0.3
    """The chance is divided by the candidate's number of listeners to this power."""

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        likes = community.likes(community.histories, kind)
        fans = likes.T.tocsr()
        self.to_members = self._steps(fans)
        self.to_items = self._steps(likes)
        self.penalties = np.maximum(row_sizes(fans), 1) ** np.float32(-self.beta)

    def compare(self, users: Histories) -> Floats:
        to_liked = self._steps(self.community.likes(users, self.kind))
        chances: Floats = (to_liked @ self.to_members).toarray()
        return chances

    def score_all(self, users: Histories) -> Floats:
        scores = (self.similarities(users) @ self.to_items) * self.penalties
        return np.where(scores > 0, scores, np.nan).astype(np.float32)

    def _steps(self, edges: Matrix) -> Matrix:
        return with_values(edges, row_sizes(edges)[entry_rows(edges)] ** -self.alpha)


METHODS = [
    Method(
        "rp3",
        "Short random walks through shared listeners, with popular items held back.",
        Rp3(),
        "Python",
    )
]
