"""What every command has: an example, `--home`, messages on standard error, and plain failures."""

import inspect
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import typer

from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log
from tunegraph.recommender import Tunegraph
from tunegraph.recommender.terminal.cells import printable_lines
from tunegraph.recommender.terminal.options import Home

Command = TypeVar("Command", bound=Callable[..., None])

# What a shell reports for a process that SIGPIPE ended.
_BROKEN_PIPE_STATUS = 141


class Commands:
    """A group of commands. Each is a function whose first parameter is the open home."""

    def __init__(self, description: str) -> None:
        # Rich help would double the time that `--help` takes.
        self.app = typer.Typer(
            help=description,
            no_args_is_help=True,
            rich_markup_mode=None,
            pretty_exceptions_enable=False,
            context_settings={"help_option_names": ["-h", "--help"]},
        )

    def group(self, name: str, description: str) -> "Commands":
        group = Commands(description)
        self.app.add_typer(group.app, name=name)
        return group

    def command(self, *examples: str) -> Callable[[Command], Command]:
        """Add a command with its examples. The function `add_tag` is the command `tag`."""

        def register(function: Command) -> Command:
            lines = [f"  tunegraph {example}" for example in examples]
            # The backspace character keeps the lines from being rewrapped.
            epilog = "\n".join(["\b", "Examples:", *lines])
            name = function.__name__.rpartition("_")[2]
            self.app.command(name, epilog=epilog)(_with_open_home(function))
            return function

        return register


def _with_open_home(function: Callable[..., None]) -> Callable[..., None]:
    """The function as Typer must see it: with `--home` in place of its first parameter."""

    def run(context: typer.Context, home: Home = None, **arguments: Any) -> None:
        chosen = home or context.find_root().params.get("home")
        with _messages(), _plain_failures(), Tunegraph(chosen) as tunegraph:
            function(tunegraph, **arguments)

    context, home, _ = inspect.signature(run).parameters.values()
    _, *own = inspect.signature(function).parameters.values()
    parameters = [context, *own, home]
    run.__doc__ = function.__doc__
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: while bars are live, `sys.stderr` is a proxy that prints above them.
        sys.stderr.write(printable_lines(record.getMessage()) + "\n")


@contextmanager
def _messages() -> Iterator[None]:
    handler, level = _StandardError(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.setLevel(level)
        log.removeHandler(handler)


@contextmanager
def _plain_failures() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        _drop_unwritten_output()
        raise typer.Exit(_BROKEN_PIPE_STATUS) from None
    except TunegraphError as error:
        log.error("Error: %s", error)
        raise typer.Exit(1) from None
    except OSError as error:
        cause = error.strerror or error
        log.error("Error: %s.", f"{error.filename}: {cause}" if error.filename else cause)
        _drop_unwritten_output()
        raise typer.Exit(1) from None


def _drop_unwritten_output() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
