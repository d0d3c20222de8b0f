"""The ways to choose what an evaluation holds out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log
from tunegraph.recommender.evaluation.answers import listable
from tunegraph.recommender.evaluation.files import positions_of
from tunegraph.recommender.evaluation.tasks import (
    PICKS,
    Questions,
    are_dislikes,
    ask,
    draw,
    fifth_of_each,
    own_pairs,
    places_by,
    row_totals,
    values_at,
)
from tunegraph.recommender.evaluation.trial import Trial, sample_users
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.base import Task
from tunegraph.recommender.split import Split

_MOST_USERS = 3_000
_NEW_ITEM_SHARE = 0.1
_MOST_NEW_ITEM_PAIRS = 100_000
_NEW_USER_SHARE = 0.3
_SHORT_HISTORIES = np.array([1, 3, 10])


@dataclass(frozen=True)
class Splitter:
    """Makes trials of one task from the whole data. Each way starts afresh from the seed."""

    whole: Split
    task: Task
    kind: str
    k: int = 20
    seed: int = 0
    users: int | None = None
    """How many users to ask. By default everybody is, unless the data is large."""

    def at_random(self) -> Trial:
        rng = np.random.default_rng(self.seed)
        users = self._sample(rng)
        return self._trial(draw(self.task, self.whole.community, self.kind, rng, users=users))

    def by_time(self) -> Trial:
        """Hold out the latest fifth of each user's dated items."""
        rng = np.random.default_rng(self.seed)
        own = own_pairs(self.whole.community, self.kind, self._sample(rng))
        times = self._first_times(own)
        if np.isnan(times).all():
            raise TunegraphError(
                "This data has no times of plays or ratings. Leave out --split time."
            )
        # Shuffled within each user, so that equal times are told apart by chance.
        shuffled = rng.permutation(np.flatnonzero(~np.isnan(times)))
        shuffled = shuffled[np.argsort(own.rows[shuffled], kind="stable")]
        dated = own[shuffled]
        latest = Pairs.union([dated[fifth_of_each(dated, -times[shuffled])]])
        return self._trial(ask(self.task, self.whole.community, self.kind, latest, rng))

    def new_items(self) -> Trial:
        """Hide every listener of a sample of items, and rank those items alone."""
        if self.task != "top-n":
            raise TunegraphError("New items can only be ranked. Use --task top-n.")
        rng, community = np.random.default_rng(self.seed), self.whole.community
        items = rng.permutation(np.flatnonzero(listable(community, self.kind)))
        fitting = np.searchsorted(community.listeners[items].cumsum(), _MOST_NEW_ITEM_PAIRS)
        new = np.zeros(len(community.catalog), dtype=bool)
        new[items[: max(1, min(round(_NEW_ITEM_SHARE * len(items)), int(fitting)))]] = True
        log.info("Ranking %s %ss that have lost every listener.", f"{new.sum():,}", self.kind)
        own = own_pairs(community, self.kind)
        questions = ask(self.task, community, self.kind, own[new[own.items]], rng)
        return self._trial(self._of_sample(questions, self.users or _MOST_USERS, rng), new)

    def new_users(self) -> Trial:
        """Leave a sample of users with 1, 3 or 10 items each, and with no tags on any other."""
        rng, community = np.random.default_rng(self.seed), self.whole.community
        most = self.users or min(_MOST_USERS // 3, round(_NEW_USER_SHARE * len(community)))
        own = own_pairs(community, self.kind, sample_users(community, self.kind, most, rng))
        own = own[row_totals(own) > _SHORT_HISTORIES.max()]
        users, row = np.unique(own.rows, return_inverse=True)
        lengths = rng.permutation(np.resize(_SHORT_HISTORIES, len(users)))
        kept = places_by(own, rng.random(len(own))) < lengths[row]
        questions = ask(self.task, community, self.kind, own[~kept], rng)
        rows, items = community.histories.tagged[users].nonzero()
        tagged = Pairs(users[rows], items)[community.catalog.of_kind(self.kind)[items]]
        hidden = Pairs.union([questions.hidden, tagged[~np.isin(tagged.keys, own[kept].keys)]])
        return self._trial(Questions(hidden, questions.pairs, questions.labels))

    def from_table(self, table: pd.DataFrame) -> Trial:
        """Hold out the `user` and `item` ids of a table. With a `label`, it is asked as it is."""
        rng, community = np.random.default_rng(self.seed), self.whole.community
        table = table.drop_duplicates(["user", "item"])
        # Users who were left out of the data as outliers are not asked either.
        table = table[~np.isin(community.members.of(table["user"]), self.whole.hidden.rows)]
        rows = community.members.of(table["user"])
        items = positions_of(table["item"], self.whole.catalog, self.kind)
        order = np.lexsort((items, rows))[(rows < 0).sum() :]
        pairs = Pairs(rows[order], items[order])
        listed = pairs.items < len(community.catalog)
        if not listed.any():
            raise TunegraphError(
                f"No held-out pair names a user and a {self.kind} of this data set. "
                "Check that the file holds their ids, and --kind."
            )
        labelled = "label" in table
        labels = table["label"].to_numpy(bool)[order] if labelled else np.ones(len(pairs), bool)
        ratings = np.full(len(pairs), np.nan)
        ratings[listed] = values_at(community.histories.ratings, pairs[listed])
        if strangers := int((rows < 0).sum()):
            log.warning("Held-out pairs of unknown users, which are left out: %d.", strangers)
        if absent := int((labels & np.isnan(ratings)).sum()):
            fate = "still asked" if labelled or self.task == "top-n" else "left out"
            log.warning("Held-out pairs that are not in the data, which are %s: %d.", fate, absent)

        if self.task == "top-n":
            liked = np.ones(len(pairs), dtype=bool)
            liked[listed] = ~are_dislikes(community, pairs[listed])
            questions = Questions(pairs[listed], pairs[labels], liked[labels])
        elif labelled:
            whole_six = (row_totals(pairs) == 2 * PICKS) | (self.task == "will-listen")
            if not whole_six.all():
                count = len(np.unique(pairs.rows[~whole_six]))
                log.warning("Users without exactly six items, who are left out: %d.", count)
            questions = Questions(pairs[listed], pairs[whole_six], labels[whole_six])
        else:
            questions = ask(self.task, community, self.kind, pairs[listed], rng)
        return self._trial(self._of_sample(questions, self.users or len(community), rng))

    def _sample(self, rng: np.random.Generator) -> Ints:
        return sample_users(self.whole.community, self.kind, self.users or _MOST_USERS, rng)

    def _of_sample(self, questions: Questions, most: int, rng: np.random.Generator) -> Questions:
        """Ask fewer users, and still hide every pair."""
        asked = np.isin(questions.pairs.rows, rng.permutation(questions.users)[:most])
        return Questions(questions.hidden, questions.pairs[asked], questions.labels[asked])

    def _trial(self, questions: Questions, new_items: Mask | None = None) -> Trial:
        if not questions.labels.any():
            raise TunegraphError(
                f"No user has enough {self.kind}s for the task {self.task} with this split. "
                "Load more data, or choose another --task, --kind or --split."
            )
        return Trial(self.whole, self.task, self.kind, questions, self.k, self.seed, new_items)

    def _first_times(self, pairs: Pairs) -> Floats:
        """When each user first played or rated the item or any part of it, or NaN."""
        dataset = self.whole.dataset
        dated = [
            table.loc[table["user"].isin(pairs.rows), ["user", "item", "time"]]
            for table in (dataset.listens, dataset.ratings)
            if "time" in table
        ]
        if not dated:
            return np.full(len(pairs), np.nan)
        given = pd.concat(dated)
        above = given.merge(dataset.ancestry(), on="item").assign(item=lambda e: e["parent"])
        first = pd.concat([given, above]).groupby(["user", "item"])["time"].min()
        return first.reindex(pd.MultiIndex.from_arrays([pairs.rows, pairs.items])).to_numpy()


SPLITS: dict[str, Callable[[Splitter], Trial]] = {
    "random": Splitter.at_random,
    "time": Splitter.by_time,
    "new-items": Splitter.new_items,
    "new-users": Splitter.new_users,
}
