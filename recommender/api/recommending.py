"""Training and recommending."""

from tunegraph.recommender.api.base import Connected


class Recommending(Connected):
    pass
