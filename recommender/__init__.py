"""The public Python API. Each command is one call of a method of `Tunegraph`."""

from tunegraph.graph.address import Address
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.api.data import HomeHasData
from tunegraph.recommender.api.demo import Demo
from tunegraph.recommender.api.evaluating import Evaluating
from tunegraph.recommender.api.querying import Querying
from tunegraph.recommender.api.viewing import Viewing

__all__ = ["Address", "HomeHasData", "Tunegraph", "TunegraphError"]


class Tunegraph(Demo, Evaluating, Querying, Viewing):
    """A home and its graph. Results are DataFrames, and failures are `TunegraphError`.

    with Tunegraph() as app:
        app.load("lastfm")
        app.train()
        print(app.recommend("2"))
    """
