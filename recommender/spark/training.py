"""The Spark engine of `Training`."""

from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.scorers.base import TASKS
from tunegraph.recommender.scorers.registry import find_method
from tunegraph.recommender.spark.session import spark_session
from tunegraph.recommender.training import Fitted, Training

METHODS = ("blend", "als", "als-explicit")


def fit_on_spark(training: Training, master: str | None = None) -> Fitted:
    """Train the method's own scorer, on a split whose factors come from MLlib."""
    method = find_method(training.method)
    settings = method.chosen(training.settings)
    scorer = method.build(settings)
    _refuse_what_spark_cannot_do(training, settings.get("add", ""))
    address = training.database.address
    with spark_session(master, address) as spark:
        from tunegraph.recommender.spark.split import SparkSplit
        from tunegraph.recommender.spark.tasks import Executors

        executors = Executors(spark, address)
        with SparkSplit.opened(executors, training.database, training.home) as split:
            kind = split.community.choose_kind(training.kind)
            method.require(split.community, kind)
            scorer.train(split, kind, TASKS, training.seed)
    return Fitted(scorer, settings, complete=False)


def _refuse_what_spark_cannot_do(training: Training, added: str) -> None:
    if training.method not in METHODS:
        raise TunegraphError(
            f"Spark trains {', '.join(METHODS)}. Train {training.method} with the local engine; "
            "Spark can still make its lists."
        )
    options = {"--tune": training.tuning_seconds, "--drop-outliers": training.drop_outliers}
    if given := [option for option, value in options.items() if value]:
        raise TunegraphError(
            f"{' and '.join(given)} cannot be used with Spark, where no machine holds all the data."
        )
    for name in filter(None, map(str.strip, added.split(","))):
        if name not in METHODS and find_method(name).runs_in != "Cypher":
            raise TunegraphError(
                f"The blend cannot add {name} on Spark, since it needs the whole matrix in one "
                "place. It can add als-explicit and the methods that run in Cypher."
            )
