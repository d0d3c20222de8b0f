"""The server's configuration, written before every start: Neo4j's defaults report usage."""

import hashlib
import secrets

from tunegraph.graph.server import browser
from tunegraph.graph.server.memory import Memory
from tunegraph.graph.server.ports import LOOPBACK, Ports

_HASH_ROUNDS = 1024

_FIXED = {
    "server.default_listen_address": LOOPBACK,
    "server.bolt.enabled": "true",
    "server.http.enabled": "true",
    "dbms.security.auth_enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "server.directories.import": "import",
    # Logs that only replicas and incremental backups would read.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # Otherwise stopping idles for several seconds.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
}


def configuration(ports: Ports, memory: Memory, *, cut_log: bool = False) -> str:
    """The text of `neo4j.conf`. With `cut_log`, recovery drops an unreadable end of the log."""
    settings = _FIXED | browser.settings(ports)
    if cut_log:
        settings["internal.dbms.tx_log.fail_on_corrupted_log_files"] = "false"
    for connector, port in ports._asdict().items():
        settings[f"server.{connector}.listen_address"] = f"{LOOPBACK}:{port}"
        settings[f"server.{connector}.advertised_address"] = f"localhost:{port}"
    settings["server.memory.pagecache.size"] = str(memory.page_cache)
    return "".join(f"{name}={value}\n" for name, value in settings.items())


def initial_login(password: str) -> str:
    """The text of `auth.ini`, the salted hash from which a new server makes its first user.

    `neo4j-admin dbms set-initial-password` writes the same, but needs a Java process of its own
    and takes the password as an argument.
    """
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"neo4j:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
