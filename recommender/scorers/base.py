"""The one interface of every method: users and candidates in, scores out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, get_args

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.matrices.sparse import entry_rows, look_up
from tunegraph.recommender.saved import Saved

if TYPE_CHECKING:
    from tunegraph.recommender.split import Split

Task = Literal["top-n", "pick-three", "will-listen"]
TASKS: tuple[Task, ...] = get_args(Task)

# Dense scores are made for this many user-item cells at a time.
_BLOCK_CELLS = 4_000_000


class Scorer(Saved, ABC):
    """A method. Subclasses are dataclasses whose fields are the settings.

    What `fit` and `train` store on the instance is saved with the model. A scorer scores from the
    histories that it is given, so that a listen counts without retraining.
    """

    predicts_ratings: ClassVar[bool] = False
    """Whether a score is an estimate of the rating, from 0 to 100."""

    holds_member_rows: ClassVar[bool] = False
    """Whether `fit` stores a row for each member, so that it must run again when one leaves."""

    judges_unheard: ClassVar[bool] = False
    """Whether `will-listen` asks it about an item with no listeners, which is otherwise a no."""

    community: Community
    kind: str

    def train(self, split: "Split", kind: str, tasks: Sequence[Task], seed: int) -> None:
        """Get ready for these tasks. A scorer that learns from labels holds out rows of its own."""
        self.fit(split.community, kind)

    def fit(self, community: Community, kind: str) -> None:
        """Learn whatever needs no labels, for scoring items of one kind."""
        self.community, self.kind = community, kind

    def forget(self, remaining: Community) -> None:
        """Go on with a community that one member has left."""
        if self.holds_member_rows:
            self.fit(remaining, self.kind)
        self.community = remaining

    @abstractmethod
    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        """A score for each pair, higher for a better one, and NaN where there is no evidence."""

    @abstractmethod
    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        """Up to `n` items for each user, among the allowed ones that the user does not know."""

    def score_for(self, task: Task, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        """`score`, from a scorer that has learned each task apart."""
        return self.score(users, pairs, graph)

    @property
    def yes_above(self) -> float | None:
        """The score above which `will-listen` is yes, or None to fit that on validation rows."""
        return None

    @property
    def span(self) -> slice:
        """The catalogue positions of the kind that this scorer was fitted for."""
        return self.community.catalog.span(self.kind)

    def eligible(self, users: Histories, pairs: Pairs, allowed: Mask) -> Mask:
        """Which pairs `top` may return."""
        known = users.known(self.community.catalog)
        return allowed[pairs.items] & np.isnan(look_up(known, pairs.rows, pairs.items))


class MatrixScorer(Scorer):
    """A scorer that can score every item of its kind for a block of users."""

    @abstractmethod
    def score_all(self, users: Histories) -> Floats:
        """A new array of users by the items of the kind, with NaN for no evidence."""

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        scores = np.empty(len(pairs), np.float32)
        for rows, place, block in pairs.in_blocks(len(users), self.block_size):
            scores[place] = self.score_all(users[rows])[block.rows, block.items - self.span.start]
        return scores

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        return best_of_blocks(
            self.score_all, users, n, allowed, self.community, self.kind, self.block_size
        )

    @property
    def block_size(self) -> int:
        return _rows_a_block(self.span)


def _rows_a_block(span: slice) -> int:
    return max(1, _BLOCK_CELLS // max(1, int(span.stop - span.start)))


def best_of_blocks(
    score_all: Callable[[Histories], Floats],
    users: Histories,
    n: int,
    allowed: Mask,
    community: Community,
    kind: str,
    size: int | None = None,
) -> Ranking:
    """Each user's best allowed and unknown items, from dense scores for `size` users at a time."""
    span = community.catalog.span(kind)
    size = size or _rows_a_block(span)

    def best(block: Histories) -> Ranking:
        open_items = open_cells(block, allowed, community, kind)
        return best_cells(score_all(block), open_items, n, span.start)

    return Ranking.stacked(
        (start, best(users[start : start + size])) for start in range(0, len(users), size)
    )


def open_cells(users: Histories, allowed: Mask, community: Community, kind: str) -> Mask:
    """Users by the items of a kind: what is allowed and new to the user."""
    span = community.catalog.span(kind)
    known = users.known(community.catalog)[:, span]
    cells = np.tile(allowed[span], (len(users), 1))
    cells[entry_rows(known), known.indices] = False
    return cells


def best_cells(scores: Floats, open_items: Mask, n: int, first_item: int) -> Ranking:
    """The `n` best open cells in each row of dense scores."""
    losses = np.where(open_items, -scores, np.nan)
    worst = np.full((len(scores), 1), np.inf, losses.dtype)
    if n < scores.shape[1]:
        worst = np.nan_to_num(np.partition(losses, n - 1, axis=1)[:, n - 1 : n], nan=np.inf)
    rows, columns = np.divmod(np.flatnonzero(losses <= worst), scores.shape[1])
    return Ranking.of(Pairs(rows, columns + first_item), scores[rows, columns], n)
