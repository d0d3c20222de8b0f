"""Answering requests from one model and the live graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from tunegraph.graph.lookup import Node, find_user
from tunegraph.graph.progress import log, step
from tunegraph.recommender.kernels.blas import serial_blas
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.live import read_histories
from tunegraph.recommender.scorers.blend import Blend
from tunegraph.recommender.serving import guests
from tunegraph.recommender.serving.explaining import explanation
from tunegraph.recommender.serving.lists import Lister
from tunegraph.recommender.serving.models import Models
from tunegraph.recommender.serving.options import ListOptions
from tunegraph.recommender.serving.reasons import Reasoner
from tunegraph.recommender.serving.store import Model
from tunegraph.recommender.serving.written import write_lists

USERS_A_BLOCK = 1_000
_ROWS_A_BLOCK = 500_000
_PLACES_EXPLAINED = 100


@dataclass(frozen=True)
class Service:
    models: Models
    model: Model

    @serial_blas
    def for_user(self, user: str, options: ListOptions, reasons: bool, write: bool) -> pd.DataFrame:
        history = self._history(user)
        if history.blank[0]:
            log.info("The model knows none of this user's items or friends.")
        lists = self._listed(self._lister(options, reasons), history, write)
        return self._noting_shortfall(lists, options)

    @serial_blas
    def for_guest(self, likes: Sequence[Node], options: ListOptions, reasons: bool) -> pd.DataFrame:
        scorer = self.model.scorer
        seeds = guests.seeds_of(likes, scorer.community.catalog)
        widened = guests.with_stand_ins(seeds, scorer.community, scorer.kind)
        guest, stated = (
            guests.guest_who_likes(each, scorer.community) for each in (widened, seeds)
        )
        lister = replace(self._lister(options, reasons), seeds=seeds)
        return self._noting_shortfall(lister.lists(guest, stated), options)

    def for_everyone(
        self, options: ListOptions, reasons: bool, write: bool
    ) -> Iterator[pd.DataFrame]:
        """The lists of a block of users at a time, in the order of their ids."""
        ids = sorted(self.models.database.read("serving/users")[0]["ids"])
        lister = self._lister(options, reasons)
        size = max(1, min(USERS_A_BLOCK, _ROWS_A_BLOCK // options.n))
        with step("Recommending", len(ids)) as advance:
            # With no users at all, one empty table still says what the columns are.
            for start in range(0, len(ids) or 1, size):
                block = ids[start : start + size]
                yield self._listed(lister, self.models.histories(self.model, block), write)
                advance(len(block))

    @serial_blas
    def explain(self, user: str, item: Node) -> pd.DataFrame:
        blend = self.model.scorer
        assert isinstance(blend, Blend)
        position = guests.position_of(item, blend.community.catalog)
        history = self._history(user)
        listed = self._lister(ListOptions(_PLACES_EXPLAINED), False).lists(history)["id"].tolist()
        return explanation(blend, self._reasoner, history, position, listed)

    def _history(self, user: str) -> Histories:
        database, community = self.models.database, self.model.scorer.community
        history = read_histories(database, [user], community)
        # Nearly always the text is an id, and the search by name would be a query for nothing.
        return history or read_histories(database, [find_user(database, user)], community)

    def _listed(self, lister: Lister, users: Histories, write: bool) -> pd.DataFrame:
        lists = lister.lists(users)
        if write:
            database, home = self.models.database, self.models.home
            write_lists(database, home, users.ids.tolist(), self.model.scorer.kind, lists)
        return lists

    def _noting_shortfall(self, listed: pd.DataFrame, options: ListOptions) -> pd.DataFrame:
        if len(listed) < options.n:
            method, kind = self.model.method, self.model.scorer.kind
            log.info("The method %s finds no more than %d new %ss here.", method, len(listed), kind)
        return listed

    def _lister(self, options: ListOptions, reasons: bool) -> Lister:
        reasoner = self._reasoner if reasons else None
        return Lister(self.model.scorer, self.models.database, options, reasoner)

    @property
    def _reasoner(self) -> Reasoner:
        scorer, rolls_up = self.model.scorer, self.models.marker.ratings_roll_up
        graph = self.models.database
        return Reasoner(graph, scorer.community, scorer.kind, self.model.method, rolls_up)
