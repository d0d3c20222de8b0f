"""Reading the graph a range of users at a time, as the executors do."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from tunegraph.graph.arrays import Ints
from tunegraph.graph.database import Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.extract import INTERACTIONS, NodeRows, extract_interactions, extract_outline
from tunegraph.graph.marker import require_data
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.derived import all_plays, all_ratings
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import apart_from, entry_rows, from_entries, look_up

RATINGS = pa.schema(
    {"user": pa.int32(), "item": pa.int32(), "rating": pa.float32(), "only_played": pa.bool_()}
)
"""The entries of `Histories.ratings`, by the positions of users and items."""


@dataclass(frozen=True, eq=False)
class RangeReader:
    """All of a data set but its listens and ratings, and the way to read those."""

    outline: Dataset
    catalog: Catalog
    user_numbers: Ints
    items: NodeRows

    @classmethod
    def of(cls, graph: Reader) -> "RangeReader":
        tables = extract_outline(graph).tables
        roll_up = require_data(graph).ratings_roll_up
        outline = replace(Dataset.from_rows(**tables), ratings_roll_up=roll_up)
        # A data set puts its nodes in an order of its own.
        users = outline.users[["id"]].merge(tables["users"], how="left")
        items = outline.items[["kind", "id"]].merge(tables["items"], how="left")
        item_rows = NodeRows(pd.Index(items["number"]))
        return cls(outline, Catalog.of(outline), users["number"].to_numpy(), item_rows)

    def for_executors(self) -> "RangeReader":
        """Without the friendships and the tags, which no rating depends on."""
        outline = self.outline
        bare = replace(outline, friendships=outline.friendships[:0], taggings=outline.taggings[:0])
        return replace(self, outline=bare)

    def interactions(self, graph: Reader, users: slice) -> Dataset:
        """The outline, with the given listens and ratings of these users."""
        ids = self.outline.users["id"].iloc[users].tolist()
        rows = NodeRows(pd.Index(self.user_numbers[users]))

        def read(table: str) -> pd.DataFrame:
            edges = extract_interactions(graph, table, ids, rows, self.items)
            # A user who was removed and added again since the outline was read has no row.
            edges = edges[edges["user"] >= 0].reset_index(drop=True)
            return edges.assign(user=edges["user"] + np.int32(users.start))

        listens, ratings = map(read, INTERACTIONS)
        return replace(self.outline, listens=listens, ratings=ratings)

    def ratings(self, graph: Reader, users: slice, hidden: Pairs) -> pd.DataFrame:
        """These users' given and derived ratings, had the hidden pairs never been there."""
        given = self.interactions(graph, users)
        # A split's deletes are never committed, so this connection still sees its pairs.
        hidden = hidden[(hidden.rows >= users.start) & (hidden.rows < users.stop)]
        if len(hidden):
            given = given.without(hidden.rows, hidden.items)
        shape = users.stop - users.start, len(self.catalog)
        played, rated = (
            from_entries(edges["user"] - users.start, edges["item"], edges[amount], shape)
            for edges, amount in ((given.listens, "plays"), (given.ratings, "rating"))
        )
        plays = all_plays(played, self.catalog)
        ratings = all_ratings(rated, plays, self.catalog, given.ratings_roll_up)
        rows, items = entry_rows(ratings), ratings.indices
        only_played = ~np.isnan(look_up(apart_from(plays, rated), rows, items))
        columns = rows + users.start, items, ratings.data, only_played
        return pd.DataFrame(dict(zip(RATINGS.names, columns, strict=True)))
