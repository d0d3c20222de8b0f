"""BLAS on one thread. Its idle threads spin, which takes a core from other work."""

import threading
from contextlib import ContextDecorator, ExitStack

import numpy  # noqa: F401  Its BLAS must be loaded before the libraries are listed.
from threadpoolctl import ThreadpoolController


class _SerialBlas(ContextDecorator):
    """Holds BLAS to one thread. That is a setting of the process, so the last to leave lifts it."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas")
        self._limit = ExitStack()
        self._lock = threading.Lock()
        self._holders = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(self._libraries.limit(limits=1))
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limit.close()


serial_blas = _SerialBlas()
