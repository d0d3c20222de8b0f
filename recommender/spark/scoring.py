"""Every user's list, made on the executors and written as Parquet."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa

from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.recommender.matrices.live import read_histories
from tunegraph.recommender.saved import Saved, read_object, write_object
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.scorers.registry import all_methods, find_method
from tunegraph.recommender.serving.lists import Lister
from tunegraph.recommender.serving.models import Models
from tunegraph.recommender.serving.options import ListOptions
from tunegraph.recommender.spark.session import spark_session
from tunegraph.recommender.spark.training import METHODS, fit_on_spark

_URL = re.compile(r"[a-z][a-z0-9+.-]*://")


def write_lists(
    models: Models,
    method: str,
    kind: str | None,
    options: ListOptions,
    output: str,
    master: str | None,
) -> int:
    """Write into a new folder or URL, and return the number of users."""
    find_method(method)
    folder = None if _URL.match(output) else _new_folder(output)
    database = models.database
    with spark_session(master, database.address) as spark:
        from tunegraph.recommender.spark.tasks import Executors

        executors, scorer = Executors(spark, database.address), _scorer(models, method, kind)
        ids = pd.Series(database.read("serving/users")[0]["ids"]).sort_values()
        shared = executors.broadcast((_AsSaved(scorer), ids))

        def lists(graph: Database, block: slice) -> pd.DataFrame:
            scorer, ids = shared.value
            users = read_histories(graph, ids.iloc[block].tolist(), scorer.community)
            return Lister(scorer, graph, options).lists(users)

        try:
            with step("Recommending on Spark"):
                table = executors.over_users(len(ids), lists, _schema(scorer.kind))
                # Spark commits one attempt of each task, and marks a whole result with _SUCCESS.
                table.write.parquet(f"file://{folder}" if folder else output, mode="errorifexists")
        finally:
            if folder:
                with suppress(OSError):
                    folder.rmdir()  # A failed job leaves it empty, and it would bar the next.
            shared.destroy()
    return len(ids)


def _new_folder(output: str) -> Path:
    folder = Path(output).expanduser().absolute()
    if folder.exists():
        raise TunegraphError(f"{folder} already exists. Name a new folder for the lists.")
    return folder


def _scorer(models: Models, method: str, kind: str | None) -> Scorer:
    """The saved model. If there is none, Spark trains it where it can."""
    engine = fit_on_spark if method in METHODS else None
    return models.ready(method, kind, engine=engine).scorer


def _schema(kind: str) -> Any:
    texts = ["kind", "id", "name", *(["artist"] if kind != "artist" else [])]
    columns = {"user": pa.string(), "rank": pa.int64(), **dict.fromkeys(texts, pa.string())}
    return pa.schema(columns | {"score": pa.float64()})


@dataclass(frozen=True)
class _AsSaved:
    """A scorer that travels as its saved files, so that an executor serves what a home would."""

    scorer: Scorer

    def __reduce__(self) -> tuple[Callable[..., Saved], tuple[dict[str, bytes]]]:
        with TemporaryDirectory() as folder:
            write_object(self.scorer, Path(folder))
            return _opened, ({path.name: path.read_bytes() for path in Path(folder).iterdir()},)


def _opened(files: dict[str, bytes]) -> Saved:
    all_methods()  # Importing the methods makes their classes known.
    # The arrays stay mapped after their files are deleted.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return read_object(Path(folder))
