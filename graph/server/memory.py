"""How much memory the server gets, from the machine and the size of the store."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import psutil

from tunegraph.graph.errors import TunegraphError

MIB = 2**20
GIB = 2**30

_CONTAINER_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


@dataclass(frozen=True)
class Memory:
    """Upper limits in bytes. The server takes memory only as it needs it."""

    heap: int
    page_cache: int

    @classmethod
    def plan(cls, store_bytes: int, machine_bytes: int) -> "Memory":
        """Leave most of the machine to Python, which trains the models.

        The heap holds open transactions. The page cache holds the store with room to grow, and
        what does not fit is still served from the operating system's cache.
        """
        heap = min(GIB + store_bytes // 4, 2 * GIB, machine_bytes * 45 // 100)
        page_cache = min(store_bytes + 512 * MIB, max(machine_bytes // 5 - 256 * MIB, 64 * MIB))
        return cls(
            _size_in("TUNEGRAPH_HEAP") or heap, _size_in("TUNEGRAPH_PAGE_CACHE") or page_cache
        )


def machine_memory() -> int:
    """The machine's memory in bytes, or its container's limit where that is lower."""
    limits = [path.read_text().strip() for path in _CONTAINER_LIMITS if os.access(path, os.R_OK)]
    return min([psutil.virtual_memory().total, *(int(n) for n in limits if n.isdigit())])


def _size_in(variable: str) -> int | None:
    if not (text := os.environ.get(variable)):
        return None
    if not (match := re.fullmatch(r"([1-9]\d*)([mg])", text.strip().lower())):
        raise TunegraphError(f"{variable} is {text!r}. Give a size such as 800m or 4g.")
    return int(match[1]) * (GIB if match[2] == "g" else MIB)
