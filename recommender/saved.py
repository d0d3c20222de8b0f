"""Objects as a JSON manifest and `.npy` arrays, with no pickle."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

_MANIFEST = "manifest.json"


class Saved:
    """A class whose instances are saved attribute by attribute, under the class's name.

    Attributes may be JSON values, arrays, CSR matrices, other `Saved` objects, and lists, tuples
    and dicts of those. A `cached_property` is left out. Stored models hold these names, so
    renaming a subclass or an attribute changes the model format.
    """

    classes: ClassVar[dict[str, type["Saved"]]] = {}

    def __init_subclass__(cls) -> None:
        Saved.classes[cls.__name__] = cls


def write_object(root: Saved, folder: Path) -> None:
    """Write an object, and all that it holds, into an empty folder."""
    objects: list[dict[str, Any]] = []
    numbers: dict[int, int] = {}
    files: dict[int, tuple[str, Any]] = {}

    def array(values: Any) -> str:
        if id(values) not in files:
            files[id(values)] = (f"{len(files)}.npy", values)
            np.save(folder / files[id(values)][0], values, allow_pickle=False)
        return files[id(values)][0]

    def encode(value: Any) -> Any:
        if isinstance(value, Saved):
            if id(value) not in numbers:
                numbers[id(value)] = len(objects)
                entry: dict[str, Any] = {"class": type(value).__name__}
                objects.append(entry)
                entry["attributes"] = {name: encode(held) for name, held in _state(value).items()}
            return {"object": numbers[id(value)]}
        if sparse.issparse(value):
            parts = [array(part) for part in (value.data, value.indices, value.indptr)]
            return {value.format: parts, "shape": [int(size) for size in value.shape]}
        if isinstance(value, np.ndarray):
            return {"texts": value.tolist()} if value.dtype == object else {"array": array(value)}
        if isinstance(value, dict):
            return {"dict": {key: encode(held) for key, held in value.items()}}
        if isinstance(value, list | tuple):
            return {type(value).__name__: [encode(held) for held in value]}
        return value.item() if isinstance(value, np.generic) else value

    encode(root)
    (folder / _MANIFEST).write_text(json.dumps(objects), encoding="utf-8")


def read_object(folder: Path) -> Saved:
    """Read what `write_object` wrote. Arrays are mapped, so a large model opens at once."""
    entries = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
    objects = [object.__new__(Saved.classes[entry["class"]]) for entry in entries]

    def array(name: str) -> Any:
        return np.asarray(np.load(folder / Path(name).name, mmap_mode="c", allow_pickle=False))

    def decode(value: Any) -> Any:
        match value:
            case {"object": number}:
                return objects[number]
            case {"csr": parts, "shape": shape}:
                return sparse.csr_array(tuple(map(array, parts)), shape=tuple(shape))
            case {"csc": parts, "shape": shape}:
                return sparse.csc_array(tuple(map(array, parts)), shape=tuple(shape))
            case {"texts": texts}:
                return np.array(texts, dtype=object)
            case {"array": name}:
                return array(name)
            case {"dict": held}:
                return {key: decode(each) for key, each in held.items()}
            case {"list": held}:
                return [decode(each) for each in held]
            case {"tuple": held}:
                return tuple(decode(each) for each in held)
        return value

    for instance, entry in zip(objects, entries, strict=True):
        vars(instance).update({name: decode(held) for name, held in entry["attributes"].items()})
    return objects[0]


def _state(instance: Saved) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(instance).items()
        if not isinstance(getattr(type(instance), name, None), cached_property)
    }
