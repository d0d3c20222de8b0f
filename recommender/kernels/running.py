"""Compiling kernels, and running them on threads.

Work is cut into blocks by the data alone, and each block is done by one thread, so that results do
not depend on the number of threads. numba's own thread pool is not used: without TBB or OpenMP it
aborts the process when two Python threads enter it.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.recommender.kernels.blas import serial_blas

_Function = TypeVar("_Function", bound=Callable[..., Any])

Spread: TypeAlias = Callable[[Callable[[slice], Any], Iterable[slice]], list[Any]]
"""Calls a function on each block, and returns the results in order."""


def kernel(function: _Function) -> _Function:
    """Compile a function at its first call, to run without the GIL, and cache it on disk."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(_Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(_Function, numba.njit(**options)(function))


def unsigned(positions: Ints) -> Ints:
    """Positions in a type that spares a kernel the check for a negative index."""
    return positions.astype(np.int32, copy=False).view(np.uint32)


def blocks_of(costs: Ints | Floats, budget: float) -> list[slice]:
    """Consecutive runs of rows that each cost about `budget`."""
    spent = np.cumsum(costs, dtype=np.float64)
    cuts = np.searchsorted(spent, np.arange(budget, spent[-1] if len(spent) else 0, budget))
    return [slice(*ends) for ends in pairwise(np.unique(np.r_[0, cuts, len(spent)]).tolist())]


@contextmanager
def workers(threads: int | None = None) -> Iterator[Spread]:
    """Threads, by default one a core or `NUMBA_NUM_THREADS`. Ctrl-C drops the waiting blocks."""
    threads = threads or numba.config.NUMBA_NUM_THREADS
    with serial_blas, ThreadPoolExecutor(threads) as pool:
        each = map if threads == 1 else pool.map
        yield lambda work, blocks: list(each(work, blocks))
