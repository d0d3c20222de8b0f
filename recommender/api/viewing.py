"""Looking at the graph: Neo4j Browser, and the HTML report."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from tunegraph.graph.progress import log, step
from tunegraph.graph.text import printable
from tunegraph.recommender.api.base import Connected

if TYPE_CHECKING:
    import pandas as pd


class Viewing(Connected):
    def browse(self, *, open_browser: bool = True) -> "pd.DataFrame":
        """Open the graph in Neo4j Browser, if there is a display, and say how to log in.

        Returns one row: the `url`, the `username`, the `password_file` of the home's own server,
        and whether a web browser was `opened`.
        """
        import pandas as pd

        from tunegraph.recommender.explore.browse import find_browser, open_page

        entrance = find_browser(self.database, self.home)
        opened = open_browser and open_page(entrance.url)
        log.info(
            "%s Log in as %s, with the password in %s",
            "Opened Neo4j Browser." if opened else "Open the address below in a web browser.",
            printable(entrance.username),
            printable(entrance.password_file or "NEO4J_PASSWORD"),
        )
        return pd.DataFrame([entrance._asdict() | {"opened": opened}])

    @step("Making the report")
    def report(self, output: str | os.PathLike[str] = "tunegraph-report.html") -> "pd.DataFrame":
        """Write one self-contained HTML page on the data set and its latest evaluation.

        Returns one row, with the `file`.
        """
        import pandas as pd

        from tunegraph.recommender.explore.report import write_report

        path = Path(output).expanduser().resolve()
        write_report(self.database, self.home, path)
        log.info("Wrote the report to %s.", printable(str(path)))
        return pd.DataFrame([{"file": str(path)}])
