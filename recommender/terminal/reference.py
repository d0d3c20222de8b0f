"""The command reference, written from the commands themselves."""

from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

import typer


def leaf_commands(app: typer.Typer) -> dict[str, Any]:
    """Every command by its full name, such as `db start`, in the order of the help."""

    def leaves(name: str, command: Any) -> Iterator[tuple[str, Any]]:
        if not hasattr(command, "commands"):
            yield name, command
        for word, child in getattr(command, "commands", {}).items():
            yield from leaves(f"{name} {word}".strip(), child)

    return dict(leaves("", typer.main.get_command(app)))


def examples(command: Any) -> list[str]:
    """The command lines at the foot of a command's help."""
    lines = map(str.strip, (command.epilog or "").splitlines())
    return [line for line in lines if line.startswith("tunegraph ")]


def markdown(app: typer.Typer) -> str:
    """A table of the commands, and a section for each."""
    commands = leaf_commands(app)
    lines = ["| Command | Does |", "|---|---|"]
    for name, command in commands.items():
        lines.append(f"| [`{name}`](#{name.replace(' ', '-')}) | {command.help} |")
    for name, command in commands.items():
        lines += ["", f"## {name}", "", command.help, "", "```sh", *examples(command), "```"]
        if rows := [_row(command, p) for p in command.params if p.name != "home"]:
            lines += ["", "| Takes | Meaning | Default |", "|---|---|---|", *rows]
    return "\n".join(lines) + "\n"


def _row(command: Any, parameter: Any) -> str:
    words = [] if parameter.param_type_name == "argument" else parameter.opts
    choices = _choices(command.callback.__annotations__[parameter.name])
    value = parameter.metavar or r"\|".join(choices)
    usage = f"{', '.join([*words, *parameter.secondary_opts])} {value}".strip()
    has_default = parameter.default is not None and not isinstance(parameter.default, bool)
    default = f"`{parameter.default}`" if has_default else "required" * parameter.required
    return f"| `{usage}` | {parameter.help} | {default} |"


def _choices(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(choice for part in get_args(annotation) for choice in _choices(part))
