"""One person's listening history, from a service's export: a file, a folder or a zip.

Files are told apart by their contents, so their names do not matter.
"""

import os
from collections import Counter
from typing import Protocol

import pandas as pd

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.graph.readers import listenbrainz, scrobbles, spotify
from tunegraph.graph.readers.files import Member, list_members
from tunegraph.graph.readers.json_values import read_json_values
from tunegraph.graph.readers.plays import Plays

_FILES_SEARCHED = 200
_FILES_NAMED = 5


class Service(Protocol):
    """A module that reads one service's files."""

    NAME: str

    def recognises(self, head: str) -> bool: ...

    def read(self, member: Member, encoding: str | None) -> Plays: ...


SERVICES: tuple[Service, ...] = (listenbrainz, spotify, scrobbles)


def exporting_service(members: list[Member], encoding: str | None) -> str | None:
    """The name of the service, if these files are somebody's export."""
    services = (_service_of(member, encoding) for member in members[:_FILES_SEARCHED])
    return next((service.NAME for service in services if service), None)


def read_export(source: str | os.PathLike[str], *, encoding: str | None = None) -> Plays:
    """Every play in an export, repeats included. An export with no play is an error."""
    members = list_members(source)
    services = {member: _service_of(member, encoding) for member in members}
    if len(members) == 1 and services[members[0]] is None:
        services[members[0]] = _last_resort(members[0], encoding)

    parts = []
    with step("Reading the export", len(members)) as advance:
        for member, service in services.items():
            if service:
                parts.append(service.read(member, encoding))
            advance(1)
    skipped = sum((part.skipped for part in parts), Counter[str]())
    if all(part.table.empty for part in parts):
        causes = "; ".join(f"{cause}: {count:,}" for cause, count in skipped.most_common())
        raise TunegraphError(
            f"{source} holds no listens{f' (rows skipped for {causes})' if causes else ''}. "
            "Give a listening history exported from Last.fm, ListenBrainz or Spotify."
        )

    counts = Counter(service.NAME for service in services.values() if service)
    notes = [f"Files read as {name} exports: {count:,}." for name, count in counts.items()]
    if others := [member.name for member, service in services.items() if service is None]:
        names = ", ".join(others[:_FILES_NAMED]) + ", ..." * (len(others) > _FILES_NAMED)
        notes.append(f"Files not recognised as listens, and left out: {len(others):,} ({names}).")
    notes += [note for part in parts for note in part.notes]
    return Plays(pd.concat([part.table for part in parts], ignore_index=True), skipped, notes)


def _service_of(member: Member, encoding: str | None) -> Service | None:
    head = member.head(encoding)
    return next((service for service in SERVICES if service.recognises(head)), None)


def _is_json(head: str) -> bool:
    """A table can open with a bracket too: there is an artist called [unknown]."""
    opening = "".join(head[:1000].split())
    return opening.startswith(('{"', "{}", "[{", "[[", "[]", '["', "[null"))


def _last_resort(member: Member, encoding: str | None) -> Service | None:
    """Read a lone file that no service recognises, so that an error says what is wrong with it."""
    if not _is_json(member.head(encoding)):
        return scrobbles
    list(read_json_values(member, encoding))
    return None
