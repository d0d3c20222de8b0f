"""Loading, counting, changing and exporting a home's data."""

import os
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.limits import MAX_PLAYS
from tunegraph.graph.marker import HomeHasData, read_marker, require_data
from tunegraph.graph.progress import log, step
from tunegraph.graph.text import printable
from tunegraph.recommender.api.base import Connected

if TYPE_CHECKING:
    import pandas as pd

    from tunegraph.graph.readers.source import Source

__all__ = ["Data", "HomeHasData"]


class Data(Connected):
    """Users are named by id, and items by id, name or `kind:id`. A change is safe on return."""

    @step("Loading")
    def load(
        self,
        source: "Source",
        *,
        catalog: "Source | None" = None,
        friends: "Source | None" = None,
        tags: "Source | None" = None,
        user: str | None = None,
        replace: bool = False,
        add: bool = False,
        dry_run: bool = False,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        kind: str | None = None,
        scale: float | None = None,
    ) -> "pd.DataFrame":
        """Load a data set, and return the counts of `stats`.

        `source` is "sample", "lastfm", a path or a DataFrame. Tables may come with a `catalog`,
        `friends` and `tags`; `columns`, `kind`, `scale` and `encoding` say how to read them.

        A home that has other data raises `HomeHasData`, unless it is told to `replace` that data
        or to `add` to it. A `dry_run` reads and counts the files, and writes nothing.

        With `user`, the source is that person's listening history. It is kept beside the data set,
        and the result says how much of it matched the catalogue.
        """
        from tunegraph.graph.readers.reading import tell_how_read
        from tunegraph.graph.readers.source import read_source
        from tunegraph.graph.stats import count_dataset, count_graph
        from tunegraph.graph.writes.load import load_dataset

        tables: dict[str, Any] = {"catalog": catalog, "friends": friends, "tags": tags}
        tables |= {"columns": columns or None, "kind": kind, "scale": scale}
        if user is not None:
            others = tables | {"replace": replace or None}
            return self._load_history(source, str(user), others, encoding, dry_run)

        # Asking first also lets a wrong password fail before a long read.
        marker = read_marker(self.database) if add or (self.server and not dry_run) else None
        reading = read_source(source, encoding=encoding, **tables)
        if add and marker and scale is None and 0 < marker.scale != (reading.scale or marker.scale):
            # A few low ratings must not be taken for a shorter scale than the data set's.
            tables["scale"] = marker.scale
            reading = read_source(source, encoding=encoding, **tables)
        tell_how_read(reading.notes, reading.skipped)
        if dry_run:
            log.info("This was a dry run, and nothing was written.")
            return count_dataset(reading.dataset)
        if load_dataset(self.database, self.home, reading, replace=replace, add=add):
            self._forget_old_data_set()
        self._tell_source()
        return count_graph(self.database)

    def stats(self) -> "pd.DataFrame":
        """Count each `kind` of node and relationship, with the `given` and the `derived` apart."""
        from tunegraph.graph.history.saved import saved_histories
        from tunegraph.graph.stats import count_graph

        if read_marker(self.database) or not saved_histories(self.home):
            self._tell_source()
        if personal := [row["id"] for row in self.database.read("write/personal-users")]:
            log.info("Counted with it, the history of: %s.", printable(", ".join(personal)))
        return count_graph(self.database)

    @step("Exporting")
    def export(self, folder: str | os.PathLike[str]) -> "pd.DataFrame":
        """Write the given facts as tables that `load` reads back, and list each file's rows.

        Derived facts and personal histories are left out. No file is overwritten.
        """
        from tunegraph.graph.export import write_tables
        from tunegraph.graph.extract import extract
        from tunegraph.graph.writes.transaction import OTHER_WRITER

        with self.home.lock("write", OTHER_WRITER):
            marker = require_data(self.database)
            dataset = extract(self.database, times=True)
        self._tell_source()
        return write_tables(dataset, folder, scale=marker.scale or None)

    def add_listen(self, user: str, item: str, *, plays: int = 1, kind: str | None = None) -> None:
        """Add plays to a user's count for an item. A user who is new is created."""
        from tunegraph.graph.writes.changes import add_listen

        if not (isinstance(plays, Integral) and 1 <= plays <= MAX_PLAYS):
            raise TunegraphError(f"Plays must be a whole number from 1 to {MAX_PLAYS:,}.")
        self._change(add_listen, user, item, plays=int(plays), kind=kind)

    def add_rating(self, user: str, item: str, rating: float, *, kind: str | None = None) -> None:
        """Set a user's rating of an item or a genre, from 0 to 100."""
        from tunegraph.graph.writes.changes import add_rating

        if not (isinstance(rating, Real) and 0 <= rating <= 100):
            raise TunegraphError("A rating must be a number from 0 to 100.")
        # Models and exports hold ratings in single precision, which keeps four decimals.
        self._change(add_rating, user, item, rating=round(float(rating), 4), kind=kind)

    def add_friendship(self, user: str, friend: str) -> None:
        """Make two users friends."""
        from tunegraph.graph.writes.changes import add_friendship

        self._change(add_friendship, user, friend)

    def add_tag(self, user: str, item: str, tag: str, *, kind: str | None = None) -> None:
        """Put a user's tag, by its name, on an item. A tag that is new is created."""
        from tunegraph.graph.writes.changes import add_tag

        self._change(add_tag, user, item, tag, kind=kind)

    def remove_listen(self, user: str, item: str, *, kind: str | None = None) -> None:
        """Remove all of a user's plays of an item, and of its albums and tracks."""
        from tunegraph.graph.writes.changes import remove_listen

        self._change(remove_listen, user, item, kind=kind)

    def remove_rating(self, user: str, item: str, *, kind: str | None = None) -> None:
        """Remove the rating that a user gave an item or a genre."""
        from tunegraph.graph.writes.changes import remove_rating

        self._change(remove_rating, user, item, kind=kind)

    def remove_friendship(self, user: str, friend: str) -> None:
        """End a friendship, whichever way round it was given."""
        from tunegraph.graph.writes.changes import remove_friendship

        self._change(remove_friendship, user, friend)

    def remove_tag(self, user: str, item: str, tag: str, *, kind: str | None = None) -> None:
        """Take a user's tag off an item."""
        from tunegraph.graph.writes.changes import remove_tag

        self._change(remove_tag, user, item, tag, kind=kind)

    def remove_user(self, user: str) -> None:
        """Remove a user from the saved models, the saved histories and the graph.

        The graph comes last, so that a removal which is cut short can simply be repeated.
        """
        from tunegraph.graph.history.placing import belongs_to_data_set
        from tunegraph.graph.history.saved import forget_history, saved_plays
        from tunegraph.graph.lookup import find_user
        from tunegraph.graph.writes.changes import remove_user
        from tunegraph.graph.writes.transaction import writing
        from tunegraph.recommender.serving.store import TRAINING, ModelStore

        with self.home.lock("models", TRAINING), writing(self.database, self.home) as writer:
            user = _text(user)
            if saved_plays(self.home, user).empty:
                user = find_user(writer, user)
            ModelStore(self.home).forget_user(user)
            # A history may wait unmatched under the name of one of the data set's users.
            if not belongs_to_data_set(writer, user):
                forget_history(self.home, user)
            remove_user(writer, user)
        log.info("Removed user %s.", printable(user))

    def _change(self, change: Callable[..., str], *names: str, **values: Any) -> None:
        from tunegraph.graph.writes.transaction import writing

        with writing(self.database, self.home) as writer:
            done = change(writer, *map(_text, names), **values)
        log.info("%s", printable(done))

    def _load_history(
        self,
        source: "Source",
        user: str,
        other_options: Mapping[str, object],
        encoding: str | None,
        dry_run: bool,
    ) -> "pd.DataFrame":
        from tunegraph.graph.history.loading import load_history

        for option, value in other_options.items():
            if value is not None:
                raise TunegraphError(
                    f"The option '{option}' is for data sets, and 'user' is for a personal "
                    "history. Leave one out. To start a history afresh, remove its user first."
                )
        if not isinstance(source, str | os.PathLike):
            raise TunegraphError("A personal history is loaded from a file, a folder or a zip.")
        return load_history(
            self.database, self.home, source, user, encoding=encoding, dry_run=dry_run
        )

    def _forget_old_data_set(self) -> None:
        from tunegraph.recommender.serving.store import ModelStore

        ModelStore(self.home).clear()
        self.home.evaluation.unlink(missing_ok=True)

    def _tell_source(self) -> None:
        self._announce(require_data(self.database))


def _text(name: object) -> str:
    """Ids are text, though a DataFrame may hand them over as numbers."""
    text = str(name)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise TunegraphError(f'"{printable(text)}" is not valid UTF-8 text.') from None
    return text
