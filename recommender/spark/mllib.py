"""Item factors from MLlib's ALS, in the form that the local scorers serve.

Our loss has one penalty λ for every row. MLlib's has `regParam` times the row's number of
entries. Scaling the users up and the items down changes no score, so only the geometric mean of
the two sides' penalties matters, and `regParam` is set to make that λ for a typical entry.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pyspark.ml.recommendation import ALS
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as sql

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.progress import step
from tunegraph.recommender.kernels import als_explicit
from tunegraph.recommender.kernels.ratings import BIAS_REGULARISATION, RatingModel, bias_input
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.sparse import row_sizes
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.als_explicit import AlsExplicit

_ENTRIES_A_BLOCK = 5_000_000
_BIAS_PASSES = 2


def fit_implicit(ratings: DataFrame, als: Als, community: Community, kind: str) -> None:
    """Fit `als` to everybody's likes."""
    span = community.catalog.span(kind)
    is_like = sql.col("item").between(span.start, span.stop - 1) & (
        (sql.col("rating") >= community.lowest_like) | sql.col("only_played")
    )
    likes = ratings.where(is_like).withColumn("rating", sql.lit(1.0))
    with step("Factorising listens on Spark"):
        entries = _Entries(likes, column_counts(likes, len(community.catalog)))
        shape = len(community), span.stop - span.start
        rank, regularisation = als.sized_for(shape, int(entries.counts.sum()))
        regularisation = max(regularisation, als_explicit.LEAST_REGULARISATION)
        # MLlib adds 1 to the confidence itself.
        mllib = ALS(rank=rank, implicitPrefs=True, alpha=als.alpha - 1, maxIter=als.iterations)
        item_factors = entries.item_factors(mllib.setSeed(als.seed), regularisation)
    als.adopt(community, kind, item_factors[span], regularisation)


def fit_explicit(ratings: DataFrame, als: AlsExplicit, community: Community, kind: str) -> None:
    """Fit `als` to everybody's ratings. MLlib has no biases, so it gets what they leave."""
    regularisation = _regularisation(als, community)
    with step("Factorising ratings on Spark"):
        mean, deviation = ratings.agg(sql.mean("rating"), sql.stddev_pop("rating")).first()
        deviation = max(deviation, 1.0)
        standard = ratings.withColumn("rating", (sql.col("rating") - mean) / deviation)
        explained = _with_biases(standard).persist()
        try:
            biases = _by_item(
                explained.groupBy("item").agg(sql.first("item_bias")), len(community.catalog)
            )
            rest = sql.col("rating") - sql.col("user_bias") - sql.col("item_bias")
            entries = _Entries(explained.withColumn("rating", rest), community.listeners)
            mllib = ALS(rank=als.factors, maxIter=als.iterations, seed=als.seed)
            factors = entries.item_factors(mllib, regularisation)
        finally:
            explained.unpersist()
    # MLlib hardly penalises an item with few ratings, whose factors are then mostly noise.
    factors *= (community.listeners / (community.listeners + regularisation))[:, None]
    inputs = np.c_[factors, np.full(len(factors), bias_input(regularisation), np.float32)]
    model = RatingModel(mean, deviation, regularisation, inputs, biases.astype(np.float32))
    als.adopt(community, kind, model)


def column_counts(entries: DataFrame, items: int) -> Ints:
    """How many entries each item has."""
    return _by_item(entries.groupBy("item").count(), items).astype(np.intp)


@dataclass(frozen=True)
class _Entries:
    table: DataFrame
    counts: Ints
    """How many each item has."""

    def item_factors(self, mllib: Any, regularisation: float) -> Floats:
        """A row for each item of the catalogue, scaled so that users fold in with this λ."""
        factors = np.zeros((len(self.counts), mllib.getRank()), np.float32)
        if not (total := int(self.counts.sum())):
            return factors
        # The mean, over the entries, of how many entries their user has, and their item.
        squares = self.table.groupBy("user").count().agg(sql.sum(sql.pow("count", 2))).first()[0]
        of_user, of_item = squares / total, np.square(self.counts, dtype=float).sum() / total
        cores = self.table.sparkSession.sparkContext.defaultParallelism
        mllib.setNumBlocks(max(cores, total // _ENTRIES_A_BLOCK))
        mllib.setRegParam(float(regularisation / np.sqrt(of_user * of_item)))
        fitted = mllib.fit(self.table).itemFactors.toArrow()
        values = fitted["features"].combine_chunks().flatten().to_numpy()
        factors[fitted["id"].to_numpy()] = values.reshape(len(fitted), -1)
        factors *= (of_item / of_user) ** 0.25
        return factors


def _regularisation(als: AlsExplicit, community: Community) -> float:
    """The λ that is set, or else the one that does best on validation ratings of the sample."""
    if als.regularisation is not None:
        return max(als.regularisation, als_explicit.LEAST_REGULARISATION)
    ratings = community.histories.ratings
    return als_explicit.fit_explicit(
        ratings[np.flatnonzero(row_sizes(ratings))],
        factors=als.factors,
        regularisation=None,
        iterations=als.iterations,
        seed=als.seed,
    ).regularisation


def _with_biases(ratings: DataFrame) -> DataFrame:
    """Add `user_bias` and `item_bias`: each the shrunk mean of what the other leaves."""
    ratings = ratings.withColumn("item_bias", sql.lit(0.0))
    for side, other in [("user", "item"), ("item", "user")] * _BIAS_PASSES:
        row, rest = Window.partitionBy(side), sql.col("rating") - sql.col(f"{other}_bias")
        bias = sql.sum(rest).over(row) / (sql.count(rest).over(row) + BIAS_REGULARISATION)
        ratings = ratings.withColumn(f"{side}_bias", bias)
    return ratings


def _by_item(table: DataFrame, items: int) -> Floats:
    """A table of an item and a number, as an array with 0 for the items that it lacks."""
    positions, numbers = table.toArrow().columns
    values = np.zeros(items)
    values[positions.to_numpy()] = numbers.to_numpy()
    return values
