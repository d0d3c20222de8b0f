"""Loading a data set."""

import uuid
from functools import partial

from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.marker import read_marker
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.writes.derive import rebuild
from tunegraph.graph.writes.facts import delete_everything, write_facts
from tunegraph.graph.writes.schema import claim
from tunegraph.graph.writes.transaction import writing


def load_dataset(
    database: Database, home: Home, reading: Reading, *, replace: bool = False, add: bool = False
) -> None:
    claim(database, home)
    transactions = partial(writing, database, home)
    if read_marker(database) and not replace:
        if not add:
            raise TunegraphError("This home has a data set. Use --replace or --add.")
        rebuild(transactions, write_facts(transactions, reading.dataset, merge=True))
        return
    delete_everything(transactions)
    values = {
        "dataset": uuid.uuid4().hex,
        "source": reading.source,
        "is_sample": reading.is_sample,
        "ratings_roll_up": reading.dataset.ratings_roll_up,
    }
    with transactions() as transaction:
        transaction.write("write/set-marker", values=values)
    write_facts(transactions, reading.dataset, merge=False)
    rebuild(transactions, None)
