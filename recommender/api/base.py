"""What every part of the API shares: a home and a connection to its database."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Self

from tunegraph.graph.address import Address
from tunegraph.graph.home import Home
from tunegraph.graph.progress import log
from tunegraph.graph.text import printable

if TYPE_CHECKING:
    from tunegraph.graph.database import Database
    from tunegraph.graph.marker import Marker


class Connected:
    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, server: Address | None = None
    ) -> None:
        """Open a home: the given folder, else `TUNEGRAPH_HOME`, else the platform's data folder.

        The graph is in `server`, else in the one that `NEO4J_URI` names, else in a server that
        tunegraph runs for the home. Nothing starts or connects until it is needed.
        """
        self.home = Home.locate(home)
        self.server = server or Address.from_environment()
        self._announced = ""

    @cached_property
    def database(self) -> "Database":
        from tunegraph.graph.database import Database

        return Database.open(self.home, self.server)

    def _announce(self, marker: "Marker") -> None:
        """Say where the data is from. Nobody may miss that the sample's listeners are made up."""
        tell = log.warning if marker.is_sample else log.info
        tell("The data set is %s.", printable(marker.source))
        self._announced = marker.dataset

    def close(self) -> None:
        """Close the connection. A managed server stays up, and the next call connects again."""
        if database := self.__dict__.pop("database", None):
            database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
