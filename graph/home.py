"""A home: the folder that holds one data set's database, its models and personal histories."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log


def cache_folder() -> Path:
    """Where downloads are kept, for all homes."""
    return Path(os.environ.get("TUNEGRAPH_CACHE") or platformdirs.user_cache_dir("tunegraph"))


@dataclass(frozen=True)
class Home:
    """The paths in a home, and the locks that order the processes which share it."""

    path: Path

    @classmethod
    def locate(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        """The given folder, else `TUNEGRAPH_HOME`, else the platform's data folder."""
        chosen = path or os.environ.get("TUNEGRAPH_HOME") or platformdirs.user_data_dir("tunegraph")
        return cls(Path(chosen).expanduser().resolve())

    @property
    def server(self) -> Path:
        return self.path / "neo4j"

    @property
    def models(self) -> Path:
        return self.path / "models"

    @property
    def histories(self) -> Path:
        return self.path / "histories"

    @property
    def evaluation(self) -> Path:
        """The latest evaluation's table, which the report draws."""
        return self.path / "evaluation.json"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise TunegraphError(
                f"Cannot use {self.path} as a home: {error.strerror}. Choose another with --home."
            ) from error

    @contextmanager
    def lock(self, name: str, waiting_for: str) -> Iterator[None]:
        """Hold a lock that is re-entrant in one thread and ends with the process."""
        from filelock import FileLock, Timeout

        self.create()
        lock = FileLock(self.path / f"{name}.lock", is_singleton=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            log.warning("Waiting for %s to finish.", waiting_for)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
