"""What the server needs in order to serve Neo4j Browser."""

from pathlib import Path

from tunegraph.graph.server.ports import Ports


def url(ports: Ports) -> str:
    return f"http://localhost:{ports.http}/browser/"


def classpath(server_folder: Path, browser_jar: Path) -> list[Path]:
    """The end of the classpath. Browser is served from the first entry that holds `browser/`."""
    return [server_folder / "web", browser_jar]


def settings(ports: Ports) -> dict[str, str]:
    """A policy that lets Browser reach this server and nothing else."""
    bolt = f"ws://localhost:{ports.bolt} ws://127.0.0.1:{ports.bolt}"
    policy = [
        "default-src 'self'",
        "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data:",
        "font-src 'self' data:",
        "worker-src 'self' blob:",
        f"connect-src 'self' {bolt}",
        "frame-ancestors 'none'",
    ]
    return {"dbms.security.http_static_content_security_policy_header": "; ".join(policy)}
