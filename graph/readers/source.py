"""Read a data set from whatever `load` was given."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol, TypeAlias

import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.graph.readers import hetrec, yahoo
from tunegraph.graph.readers.exports import exporting_service
from tunegraph.graph.readers.files import Member, list_members
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.readers.tables import read_tables

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


class Layout(Protocol):
    """A module that reads one published set of files."""

    NAME: str

    def recognises(self, members: list[Member]) -> bool: ...

    def read(self, path: Path, members: list[Member], encoding: str | None) -> Reading: ...


LAYOUTS: tuple[Layout, ...] = (hetrec, yahoo)
"""Tried in order. What none recognises is read as tables."""


def read_source(
    source: Source,
    *,
    catalog: Source | None = None,
    friends: Source | None = None,
    tags: Source | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    kind: str | None = None,
    scale: float | None = None,
) -> Reading:
    """Read "sample", "lastfm", a DataFrame, or a file, folder or zip in any known format."""
    table_options = {
        "catalog": catalog,
        "friends": friends,
        "tags": tags,
        "columns": columns or None,
        "kind": kind,
        "scale": scale,
    }

    def refuse_table_options(name: str) -> None:
        for option, value in table_options.items():
            if value is not None:
                raise TunegraphError(
                    f"The option '{option}' is for tables, and this is {name}. Leave it out."
                )

    if not isinstance(source, pd.DataFrame):
        if source == "sample":
            from tunegraph.graph.generators.sample import SOURCE, sample_dataset

            refuse_table_options("the sample")
            return Reading(sample_dataset(), SOURCE, is_sample=True)
        if source == "lastfm":
            from tunegraph.graph.readers.lastfm import download_lastfm

            refuse_table_options(hetrec.NAME)
            source = download_lastfm()
        members = list_members(source)
        source = Path(source).expanduser()
        for layout in LAYOUTS:
            if layout.recognises(members):
                refuse_table_options(layout.NAME)
                with step(f"Reading {layout.NAME}"):
                    return layout.read(source, members, encoding)
        if service := exporting_service(members, encoding):
            raise TunegraphError(
                f"{source} is one person's listening history from {service}. "
                "Add --user NAME to say whose it is, such as --user me."
            )

    return read_tables(
        source,
        catalog=catalog,
        friends=friends,
        tags=tags,
        columns=columns,
        encoding=encoding,
        kind=kind,
        scale=scale,
    )
