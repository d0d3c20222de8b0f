"""A home's saved models, each of which is there whole or not at all.

A model is a folder that is never changed once written, and a small JSON file that points to it.
Saving writes a new folder and then replaces the pointer.
"""

import json
import uuid
import zlib
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from tunegraph.graph.atomic import replacing
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.server.files import disk_errors, flush, remove
from tunegraph.recommender.saved import read_object, write_object
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.scorers.registry import all_methods

FORMAT = 1
TRAINING = "a training run"

# Of a larger file, only the size and this much of the start are checked, so that it opens at once.
_CHECKED_BYTES = 1 << 20


class CorruptModelError(TunegraphError):
    """A saved model's files are not as they were written."""


@dataclass(frozen=True, eq=False)
class Model:
    """A trained scorer, and what it was trained on."""

    scorer: Scorer
    method: str
    settings: dict[str, Any]
    dataset: str
    revision: int
    size: dict[str, int]
    """The graph's counts at the time."""
    complete: bool
    """Whether the scorer's community holds every user's whole history."""


@dataclass(frozen=True)
class ModelStore:
    home: Home

    def open(self, key: str) -> Model | None:
        """The model saved under a key, if there is one."""
        while (pointer := self._pointer(key)) is not None:
            try:
                return _read(self.home.models, pointer)
            except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
                # Another process may have saved a newer model and deleted this one meanwhile.
                if self._pointer(key) == pointer:
                    raise CorruptModelError(
                        f"The saved model {self._path(key)} is corrupt, and was left untouched. "
                        "Run `tunegraph train` with its method and kind, or delete that file."
                    ) from error
        return None

    def save(self, key: str, model: Model) -> Model:
        """Put a model in place of the key's earlier one, and return it as it will be served."""
        with self.home.lock("models", TRAINING), disk_errors("Cannot save the model"):
            self.check_format(key)
            folder = self.home.models / f"{key}.{uuid.uuid4().hex[:12]}"
            try:
                folder.mkdir(parents=True)
                write_object(model.scorer, folder)
                for path in [*folder.iterdir(), folder]:
                    flush(path)
                facts = {f.name: getattr(model, f.name) for f in fields(model)[1:]}
                checks = {path.name: _check(path) for path in folder.iterdir()}
                pointer = {"format": FORMAT, "folder": folder.name, "model": facts, "files": checks}
                with replacing(self._path(key)) as draft:
                    draft.write_text(json.dumps(pointer), encoding="utf-8")
            finally:
                self._sweep(key)
            return _read(self.home.models, self._pointer(key))

    def check_format(self, key: str) -> None:
        """Refuse to go on if a newer release saved the key's model."""
        self._pointer(key)

    def forget_user(self, user: str) -> None:
        """Leave nothing of a user's id or rows in any model."""
        with self.home.lock("models", TRAINING):
            for key in self._keys():
                try:
                    model = self.open(key)
                except CorruptModelError:
                    # It cannot be served, and it may hold the user.
                    remove(self._path(key))
                    model = None
                if model and (row := model.scorer.community.members.of([user])[0]) >= 0:
                    scorer = _read_scorer(self.home.models, self._pointer(key))
                    scorer.forget(scorer.community.without_member(int(row)))
                    self.save(key, replace(model, scorer=scorer, complete=False))
                self._sweep(key)

    def clear(self) -> None:
        with self.home.lock("models", TRAINING):
            for key in self._keys():
                remove(self._path(key))
            remove(self.home.models)

    def _keys(self) -> set[str]:
        paths = self.home.models.glob("[!.]*")
        return {path.name.partition(".")[0] for path in paths}

    def _path(self, key: str) -> Path:
        return self.home.models / f"{key}.json"

    def _pointer(self, key: str) -> bytes | None:
        try:
            pointer = self._path(key).read_bytes()
        except FileNotFoundError:
            return None
        version = _parsed(pointer).get("format")
        if isinstance(version, int) and version > FORMAT:
            raise TunegraphError(
                f"The saved model {self._path(key)} has format {version}, and this release reads "
                f"format {FORMAT}. It was left untouched. Upgrade tunegraph to use it."
            )
        return pointer

    def _sweep(self, key: str) -> None:
        """Delete what the key's pointer does not name: old models, and what a crash left."""
        current = _parsed(self._pointer(key)).get("folder")
        for path in [*self.home.models.glob(f"{key}.*"), *self.home.models.glob(".*.partial")]:
            if path.name not in (current, self._path(key).name):
                remove(path)


def _parsed(pointer: bytes | None) -> dict[str, Any]:
    try:
        parsed = json.loads(pointer or b"")
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


@lru_cache(maxsize=4)
def _read(models: Path, pointer: bytes) -> Model:
    return Model(_read_scorer(models, pointer), **_parsed(pointer)["model"])


def _read_scorer(models: Path, pointer: bytes | None) -> Scorer:
    described = _parsed(pointer)
    folder = models / Path(described["folder"]).name
    found = {name: _check(folder / name) for name in described["files"]}
    if described["format"] != FORMAT or found != described["files"]:
        raise ValueError("The files differ from those that were saved.")
    all_methods()  # Importing the methods makes their classes known.
    scorer = read_object(folder)
    if not isinstance(scorer, Scorer):
        raise TypeError("What was saved is not a scorer.")
    return scorer


def _check(path: Path) -> list[int]:
    with path.open("rb") as file:
        head = file.read(-1 if path.suffix == ".json" else _CHECKED_BYTES)
    return [path.stat().st_size, zlib.crc32(head)]
