"""The Neo4j server that tunegraph runs for a home."""

import secrets
from contextlib import AbstractContextManager

from tunegraph.graph.address import Address
from tunegraph.graph.home import Home
from tunegraph.graph.server.files import disk_errors, write_private
from tunegraph.graph.server.instance import Instance
from tunegraph.graph.server.ports import LOOPBACK, Ports


class ManagedServer:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._live = Instance(home.server)
        self._password_file = home.server / "password"

    @property
    def password(self) -> str:
        return self._password_file.read_text()

    def start(self) -> Address:
        state = self._live.read_state()
        if state.ready and self._live.process(state):
            return self._address(state.ports)
        from tunegraph.graph.server.launch import start_server

        with disk_errors("Cannot start the database"), self._lock():
            if not self._password_file.exists():
                write_private(self._password_file, secrets.token_urlsafe(24))
            return self._address(start_server(self._live, self.password))

    def stop(self) -> bool:
        with self._lock():
            return self._live.stop()

    def _address(self, ports: Ports) -> Address:
        uri = f"bolt://{LOOPBACK}:{ports.bolt}"
        return Address(uri, password=self.password, database="neo4j", managed=True)

    def _lock(self) -> AbstractContextManager[None]:
        return self.home.lock("server", "another command that starts or stops the database")
