"""JSON and JSON Lines, read within limits."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.readers.files import Member

MAX_JSON_DEPTH = 64
MAX_JSON_BYTES = 1 << 30

_SPACE = re.compile(r"\s*")
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def read_json_values(member: Member, encoding: str | None) -> Iterator[Any]:
    """The values at the top of a file: one for JSON, and one a line for JSON Lines."""
    with member.text(encoding, limit_lines=member.name.endswith(".jsonl")) as stream:
        text = stream.read(MAX_JSON_BYTES + 1) if member.size <= MAX_JSON_BYTES else ""
    if max(member.size, len(text)) > MAX_JSON_BYTES:
        raise TunegraphError(
            f"{member} is larger than the limit of {MAX_JSON_BYTES >> 30} GB for one JSON file. "
            "Split it, and give the folder."
        )
    if _depth(text) > MAX_JSON_DEPTH:
        raise TunegraphError(
            f"{member} nests deeper than the limit of {MAX_JSON_DEPTH} levels. "
            "Check that this is the right file."
        )
    # Whole numbers as floats: Python refuses to convert very long ones to int.
    decoder = json.JSONDecoder(parse_int=float)
    position = _after_space(text, 0)
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise TunegraphError(
                f"{member}, line {error.lineno}, column {error.colno}: this is not valid JSON "
                f"({error.msg.removesuffix(' at')}). The file may be cut short: export it again."
            ) from error
        yield value
        position = _after_space(text, position)


def records_in(value: Any) -> list[Any]:
    """The elements of an array, or else the value itself."""
    return value if isinstance(value, list) else [value]


def has_keys(head: str, *keys: str) -> bool:
    """Whether the opening of a file has all these keys."""
    return all(re.search(rf'"{key}"\s*:', head) for key in keys)


def as_name(value: object) -> str:
    """A value as a name: trimmed, in one Unicode form, and empty if it is not text."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # An exporter may write the band 311 as a number.
    if not isinstance(value, str):
        return ""
    return unicodedata.normalize("NFC", value).encode(errors="replace").decode().strip()


def as_number(value: object) -> float:
    """A value as a finite number, also if it is in quotes, and else NaN."""
    if isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        value = float(value)
    return value if isinstance(value, float) and math.isfinite(value) else math.nan


def _after_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _depth(text: str) -> int:
    """How deep the brackets outside strings nest, found without recursion."""
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _ALL_BUT_STRUCTURE), dtype="S1")
    is_quote = marks == b'"'
    brackets = marks[~is_quote & ~np.logical_xor.accumulate(is_quote)]
    steps = np.where((brackets == b"[") | (brackets == b"{"), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))
