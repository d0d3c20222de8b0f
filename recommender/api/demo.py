"""A first look at the product, on the built-in sample."""

import shlex
from typing import TYPE_CHECKING

from tunegraph.graph.home import Home
from tunegraph.graph.marker import read_marker
from tunegraph.graph.progress import log
from tunegraph.graph.text import printable
from tunegraph.recommender.api.data import Data
from tunegraph.recommender.api.recommending import Recommending
from tunegraph.recommender.api.server import Server

if TYPE_CHECKING:
    import pandas as pd

_NEXT_STEPS = (
    "recommend --like Radiohead --like bjork",
    "similar Portishead",
    "taxonomy 'trip hop'",
    "browse",
)


class Demo(Data, Recommending, Server):
    def demo(self) -> "pd.DataFrame":
        """Load the sample, train, and return one made-up listener's recommendations.

        Where this home holds other data or uses another server, the demo gets a home of its own.
        """
        if not self.server and self._has_room_for_sample():
            return self._show_sample("`tunegraph load lastfm` brings real listeners.")
        with Demo(self.home.path / "demo") as apart:
            apart.server = None
            note = "The demo has a home of its own, and your data is as it was."
            if self.server:
                note += " Unset NEO4J_URI to try these."
            try:
                return apart._show_sample(note)
            finally:
                apart.stop_database()

    def _has_room_for_sample(self) -> bool:
        from tunegraph.graph.writes.deciding import has_own_changes

        if marker := read_marker(self.database):
            return marker.is_sample
        return not has_own_changes(self.database)

    def _show_sample(self, note: str) -> "pd.DataFrame":
        from tunegraph.recommender.serving.models import Models

        if read_marker(self.database) is None:
            self.load("sample")
        if Models(self.database, self.home).saved("blend", None) is None:
            self.train()
        user = min(self.database.read("serving/users")[0]["ids"])
        recommendations = self.recommend(user)
        options = (
            "" if self.home == Home.locate() else f" --home {shlex.quote(str(self.home.path))}"
        )
        steps = "".join(f"\n  tunegraph {step}{printable(options)}" for step in _NEXT_STEPS)
        log.info("%s", f"To try next:{steps}\n{note}")
        return recommendations
