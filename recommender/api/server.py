"""The database that tunegraph runs for a home: `tunegraph db ...`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log, step
from tunegraph.recommender.api.base import Connected

if TYPE_CHECKING:
    import pandas as pd

    from tunegraph.graph.server.managed import ManagedServer


class Server(Connected):
    def start_database(self) -> "pd.DataFrame":
        """Start the home's server if it is not running, and return its status.

        Every call that needs the server does this by itself. It then stays up until it is stopped.
        """
        self._managed("start").start()
        return self.database_status()

    def stop_database(self) -> "pd.DataFrame":
        """Stop the home's server, and return its status. The data stays in the home."""
        server = self._managed("stop")
        self.close()
        log.info("Stopped the database." if server.stop() else "The database was not running.")
        return self.database_status()

    def database_status(self) -> "pd.DataFrame":
        """One row that says whether the server runs, and where. It starts nothing.

        The columns are `status` (`running` or `stopped`), `managed`, `uri`, `username` and `home`,
        and for the home's own server `browser`, `password_file`, `pid` and `store_mb`. A server of
        the user's that cannot be reached raises an error with the cause.
        """
        import pandas as pd

        row: dict[str, object]
        if self.server:
            self.database.read("server/any-node")
            row = {
                "status": "running",
                "managed": False,
                "uri": self.server.uri,
                "username": self.server.username,
            }
        else:
            server = self._managed("inspect")
            status = server.status()
            row = {
                "status": "running" if status.running else "stopped",
                "managed": True,
                "uri": status.uri,
                "username": "neo4j",
                "browser": status.browser,
                "password_file": str(server.password_file),
                "pid": status.pid,
                "store_mb": round(status.store_bytes / 1e6, 1),
            }
        return pd.DataFrame([row | {"home": str(self.home.path)}])

    @step("Backing up")
    def backup(self, file: str | os.PathLike[str]) -> "pd.DataFrame":
        """Write the graph, models, personal histories and latest evaluation to one file.

        The server pauses while it is copied. An earlier backup of the same name is replaced, and
        any other file is not. Returns one row, with `file` and `size_mb`.
        """
        from tunegraph.graph.server.backup import back_up

        home = self._managed("back up").home
        path = Path(file).expanduser().resolve()
        self.close()
        back_up(home, path)
        return _describe(path)

    @step("Restoring")
    def restore(self, file: str | os.PathLike[str], *, replace: bool = False) -> "pd.DataFrame":
        """Make the home what it was when `backup` wrote this file, all at once or not at all.

        A home that holds data needs `replace`. Returns one row, with `file` and `size_mb`.
        """
        from tunegraph.graph.server.backup import restore

        home = self._managed("restore").home
        path = Path(file).expanduser().resolve()
        self.close()
        restore(home, path, replace=replace)
        log.info("Restored the home %s.", home.path)
        return _describe(path)

    def _managed(self, action: str) -> "ManagedServer":
        from tunegraph.graph.server.managed import ManagedServer

        if self.server:
            raise TunegraphError(
                f"tunegraph does not {action} a server of your own, such as the one that NEO4J_URI "
                "names. Use that server's own tools, or unset NEO4J_URI to act on the home's."
            )
        return ManagedServer(self.home)


def _describe(backup: Path) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame([{"file": str(backup), "size_mb": round(backup.stat().st_size / 1e6, 2)}])
