"""Loading a person's export, and matching the home's histories to each new data set.

The home's file is the record and the graph follows it. The file is saved just before the graph's
transaction commits, so a crash between the two loses nothing, and the next load catches up.
"""

import os

import pandas as pd

from tunegraph.graph.database import Database, Reader, Transaction
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.history.matching import Catalogue, match_plays
from tunegraph.graph.history.overlap import distinct_plays
from tunegraph.graph.history.placing import belongs_to_data_set, place_history
from tunegraph.graph.history.report import match_summary, tell_match
from tunegraph.graph.history.saved import save_plays, saved_histories, saved_plays
from tunegraph.graph.home import Home
from tunegraph.graph.limits import check_name
from tunegraph.graph.marker import read_marker
from tunegraph.graph.progress import log, step
from tunegraph.graph.readers.exports import read_export
from tunegraph.graph.readers.plays import Plays
from tunegraph.graph.readers.reading import tell_how_read
from tunegraph.graph.text import printable
from tunegraph.graph.writes.schema import claim
from tunegraph.graph.writes.transaction import writing


def load_history(
    database: Database,
    home: Home,
    source: str | os.PathLike[str],
    user: str,
    *,
    encoding: str | None = None,
    dry_run: bool = False,
) -> pd.DataFrame:
    """Add an export's plays to a person's history, and say how much of the history matched."""
    check_name(user, "user")
    export = read_export(source, encoding=encoding)
    tell_how_read(export.notes, export.skipped)

    if dry_run:
        _, matched = _join(database, home, user, export)
        log.info("This was a dry run, and nothing was written.")
    else:
        claim(database, home)
        with writing(database, home) as transaction, step("Matching the history"):
            plays, matched = _join(transaction, home, user, export)
            place_history(transaction, user, matched)
            save_plays(home, user, plays)
    tell_match(user, matched, read_marker(database))
    return match_summary(user, matched)


def rematch_histories(transaction: Transaction, home: Home) -> None:
    """Match every history in the home to the data set that this transaction has written."""
    if not (histories := saved_histories(home)):
        return
    with step("Matching listening histories"):
        catalogue = Catalogue(transaction)
        for user, plays in histories.items():
            if belongs_to_data_set(transaction, user):
                log.warning(
                    "This data set has a user %s, so the history of that name stays in the home "
                    "unmatched. To use it, load its export again with another --user.",
                    printable(user),
                )
                continue
            matched = match_plays(plays, catalogue)
            place_history(transaction, user, matched)
            tell_match(user, matched, read_marker(transaction))


def _join(
    reader: Reader, home: Home, user: str, export: Plays
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The person's saved plays together with the export's, and how they match the catalogue."""
    if belongs_to_data_set(reader, user):
        raise TunegraphError(
            f"The data set already has a user {user}. Give --user another name, such as "
            f"{'myself' if user == 'me' else 'me'}."
        )
    saved = saved_plays(home, user)
    plays = distinct_plays(saved, export.table)
    new = max(len(plays) - len(saved), 0)
    log.info(
        "Plays read: %s. New: %s. Already known or repeated: %s.",
        *(f"{count:,}" for count in (len(export.table), new, len(export.table) - new)),
    )
    return plays, match_plays(plays, Catalogue(reader))
