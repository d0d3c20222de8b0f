"""Running Python on the executors, for a range of users each."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from tunegraph.graph.address import Address
from tunegraph.graph.database import Database
from tunegraph.recommender.serving.service import USERS_A_BLOCK

_TASKS_A_CORE = 4
_MOST_BLOCKS_A_TASK = 20


@dataclass(frozen=True)
class Executors:
    """A session's executors, and the database that they read."""

    spark: SparkSession
    address: Address
    """It travels inside the tasks. Spark shows its settings and its plans, but never those."""

    def over_users(
        self, count: int, work: Callable[[Database, slice], pd.DataFrame], schema: Any
    ) -> DataFrame:
        """The rows that `work` gives for each block of `count` users, in an Arrow schema.

        A task depends on nothing but its blocks' numbers, so Spark can run a lost one again.
        """
        address, size = self.address, USERS_A_BLOCK

        def task(batches: Iterator[Any]) -> Iterator[Any]:
            with closing(Database(address)) as database:
                for batch in batches:
                    for start in batch["id"].to_pylist():
                        rows = work(database, slice(start, min(start + size, count)))
                        table = pa.Table.from_pandas(rows, schema, preserve_index=False)
                        yield from table.to_batches()

        blocks = -(-count // size)
        tasks = max(min(blocks, _TASKS_A_CORE * self.cores), blocks // _MOST_BLOCKS_A_TASK, 1)
        return self.spark.range(0, count, size, tasks).mapInArrow(task, from_arrow_schema(schema))

    @property
    def cores(self) -> int:
        return int(self.spark.sparkContext.defaultParallelism)

    def broadcast(self, value: object) -> Any:
        """Send each executor a value once. Tasks find it as `.value`."""
        return self.spark.sparkContext.broadcast(value)
