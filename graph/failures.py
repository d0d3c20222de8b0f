"""What the driver's failures mean to a user."""

from neo4j.exceptions import (
    AuthError,
    ClientError,
    ConnectionAcquisitionTimeoutError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from tunegraph.graph.address import Address
from tunegraph.graph.errors import TunegraphError


class UnreachableError(TunegraphError):
    """The server does not answer, or stopped answering."""


class ServerMemoryError(TunegraphError):
    """A transaction outgrew the server's memory, and was rolled back."""


def explain(error: Neo4jError | DriverError, address: Address) -> TunegraphError:
    """Our own error for one of the driver's."""
    if isinstance(error, Neo4jError):
        return _refusal(error, address)
    server = _server(address)
    if isinstance(error, IncompleteCommit):
        return UnreachableError(
            f"The connection to {server} broke during a commit, so the change was made either "
            "whole or not at all. Look with `tunegraph stats` or `tunegraph query`."
        )
    if isinstance(error, ServiceUnavailable | SessionExpired | ConnectionAcquisitionTimeoutError):
        advice = (
            "Run the command again, which restarts it."
            if address.managed
            else "Check that it is running and that NEO4J_URI is right."
        )
        return UnreachableError(f"Cannot reach {server}: {_root_cause(error)}. {advice}")
    return TunegraphError(f"The connection to {server} failed: {error}")


def _refusal(error: Neo4jError, address: Address) -> TunegraphError:
    server, code, message = _server(address), error.code or "", error.message or ""
    if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
        advice = (
            "Run `tunegraph db stop` and try again."
            if address.managed
            else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
        return TunegraphError(f"Wrong user name or password for {server}: {message} {advice}")
    if code.endswith("DatabaseNotFound"):
        return TunegraphError(
            f"There is no database {address.database!r} in {server}. Check NEO4J_DATABASE."
        )
    if "OutOfMemory" in code:
        return ServerMemoryError(
            f"There is not enough memory in {server}, and the transaction was rolled back. "
            f"Give it a larger heap, or work on less at a time. It says: {message}"
        )
    # After a write to its files has failed, Neo4j refuses everything until it is restarted.
    restart = "run `tunegraph db stop`" if address.managed else "restart the server"
    if "No space left on device" in message or code.endswith("TransactionLogError"):
        return TunegraphError(
            f"The disk of {server} is full or cannot be written. What was stored before is safe. "
            f"Free some space, {restart}, and try again."
        )
    if "needs to be restarted" in message:
        return TunegraphError(
            f"Work in {server} has halted after a failure, most often a full disk. "
            f"Check that there is room, {restart}, and try again."
        )
    if "Forbidden" in code or "ReadOnly" in code:
        return TunegraphError(
            f"Writing to {server} is not allowed: {message} Loading, training and evaluating "
            "need write access."
        )
    if isinstance(error, ClientError):
        return TunegraphError(f"Neo4j refused the query: {message}")
    return TunegraphError(f"There was a failure in {server}: {message} ({code})")


def _server(address: Address) -> str:
    return "the home's database" if address.managed else f"the Neo4j server at {address.uri}"


def _root_cause(error: BaseException) -> str:
    """The driver wraps a socket's plain words, such as "Connection refused", in several layers."""
    while not (isinstance(error, OSError) and error.strerror):
        inner = error.exceptions[0] if isinstance(error, ExceptionGroup) else error.__cause__
        if inner is None:
            return str(error).partition("\n")[0].rstrip(".:")
        error = inner
    return error.strerror
