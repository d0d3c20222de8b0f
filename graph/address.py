"""Where a Neo4j server listens, and how to log in."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    managed: bool = False
    """Whether this is the server that tunegraph runs for a home."""

    @property
    def place(self) -> str:
        """The server and database for people to read, without any login written into the URI."""
        server = self.uri.rpartition("@")[2].partition("?")[0]
        return f"{server} (database {self.database})" if self.database else server

    @classmethod
    def from_environment(cls) -> "Address | None":
        """The user's own server, if `NEO4J_URI` names one."""
        if not (uri := os.environ.get("NEO4J_URI")):
            return None
        return cls(
            uri,
            os.environ.get("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD", ""),
            os.environ.get("NEO4J_DATABASE") or None,
        )
