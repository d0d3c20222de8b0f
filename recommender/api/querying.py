"""Asking the graph: Cypher, the bundled analyses, the taxonomy and neighbourhoods."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import KINDS, check_kind
from tunegraph.recommender.api.base import Connected

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Querying(Connected):
    def query(
        self,
        cypher: str | Path,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
    ) -> "pd.DataFrame":
        """Run Cypher text, a file given as a `Path`, or an analysis that `queries` names.

        The server refuses a query that would change anything, unless `write` is true.
        Nodes, relationships and paths are the objects of the `neo4j` driver.
        """
        from tunegraph.graph.adhoc import Batch
        from tunegraph.recommender.explore.query import frame, run

        batches = list(run(self.database, cypher, parameters or {}, write=write))
        return frame(Batch(batches[0].columns, [row for b in batches for row in b.records]))

    def stream_query(
        self,
        cypher: str | Path,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
    ) -> Iterator["pd.DataFrame"]:
        """As `query`, a few thousand rows at a time. Nothing runs until the first are asked for.

        Closing the iterator early ends the query on the server.
        """
        from tunegraph.recommender.explore.query import frame, run

        with closing(run(self.database, cypher, parameters or {}, write=write)) as batches:
            yield from map(frame, batches)

    def queries(self) -> "pd.DataFrame":
        """The bundled analyses: each one's name as `query`, its `parameters` and a `summary`."""
        import pandas as pd

        from tunegraph.recommender.explore import query_sources as sources

        return pd.DataFrame(
            {
                "query": name,
                "parameters": list(sources.analysis_defaults(name)),
                "summary": sources.analysis_summary(name),
            }
            for name in sources.analysis_names()
        )

    def taxonomy(
        self,
        name: str | None = None,
        *,
        kind: str | None = None,
        n: int = 10,
        depth: int | None = None,
    ) -> "pd.DataFrame":
        """The tree under a genre, an artist or an album; with no name, under the largest genres.

        Each row is a node, before its children. A parent has its `n` most heard children, and
        counts the rest in `not_shown`. `depth` defaults to all levels, or to one with no name.
        """
        from tunegraph.graph.marker import require_data
        from tunegraph.recommender.explore.taxonomy import PARENT_KINDS, taxonomy

        _check(kind, PARENT_KINDS, n)
        require_data(self.database)
        return taxonomy(self.database, name, kind, n, depth)

    def neighbourhood(
        self, name: str, *, kind: str | None = None, hops: int = 1, n: int = 25
    ) -> "nx.MultiDiGraph":
        """The nodes within `hops` of an item, genre, user or tag, and all edges among them.

        A user or a tag needs `kind`, or a name such as `user:2`. From each node, only the `n`
        strongest relationships of each type are followed. Nodes are keyed as `artist:51`, edges
        by their type, and both carry their properties.
        """
        from tunegraph.graph.marker import require_data
        from tunegraph.recommender.explore.neighbourhood import neighbourhood

        _check(kind, (*KINDS, "user", "tag"), n)
        require_data(self.database)
        return neighbourhood(self.database, name, kind, hops, n)


def _check(kind: str | None, kinds: tuple[str, ...], n: int) -> None:
    check_kind(kind, kinds)
    if n < 1:
        raise TunegraphError(f"n must be 1 or more, not {n}.")
