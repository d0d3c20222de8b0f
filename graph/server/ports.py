"""Free loopback ports for a server."""

import os
import socket
from contextlib import ExitStack
from typing import NamedTuple

LOOPBACK = "127.0.0.1"
_ANY = 0


class Ports(NamedTuple):
    bolt: int = _ANY
    http: int = _ANY


def free_ports(preferred: Ports) -> Ports:
    """Keep each preferred port that is still free, so that other clients can reconnect."""
    chosen = []
    with ExitStack() as held:
        for port in preferred:
            probe = held.enter_context(socket.socket())
            if os.name == "posix":  # As the server does, ignore connections that are closing.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((LOOPBACK, port))
            except OSError:
                probe.bind((LOOPBACK, _ANY))
            chosen.append(probe.getsockname()[1])
    return Ports(*chosen)
