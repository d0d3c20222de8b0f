"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

ItemKind = Literal["artist", "album", "track"]
FormatName = Literal["table", "json", "csv"]


def option(description: str, *flags: str, value: str | None = None, **more: Any) -> Any:
    """An option; `value` is the word that stands for its value in the help."""
    return typer.Option(*flags, help=description, metavar=value, **more)


def argument(description: str, value: str, **more: Any) -> Any:
    return typer.Argument(help=description, metavar=value, show_default=False, **more)


def method_names() -> list[str]:
    from tunegraph.recommender.scorers.registry import all_methods

    return list(all_methods())


def results_file(output: Path | None) -> Path | None:
    """Refuse a file that could not be written, before the work that would fill it."""
    if output is None:
        return None
    if output.suffix.lower() not in (".csv", ".json", ".parquet"):
        problem = "does not end in .csv, .json or .parquet"
    elif output.is_dir():
        problem = "is a folder"
    elif not output.parent.is_dir():
        problem = "is in a folder that does not exist"
    else:
        return output
    raise typer.BadParameter(f"{str(output)!r} {problem}.", param_hint="--output")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"tunegraph {version('tunegraph')}")
        raise typer.Exit


Version = Annotated[
    bool, option("Show the version and exit.", "--version", callback=_print_version, is_eager=True)
]
Home = Annotated[
    Path | None,
    option(
        "The folder of the data and models; else TUNEGRAPH_HOME, else your data folder.",
        "--home",
        value="DIR",
    ),
]
Format = Annotated[FormatName, option("How to print the results.", "--format")]
Output = Annotated[
    Path | None,
    option(
        "Write the results to a .csv, .json or .parquet file.",
        "--output",
        "-o",
        value="FILE",
        callback=results_file,
    ),
]
User = Annotated[str, argument("A user's id.", "USER")]
Friend = Annotated[str, argument("The other user's id.", "FRIEND")]
Item = Annotated[str, argument("A name, an id, or a kind and an id such as artist:51.", "ITEM")]
Tag = Annotated[str, argument("The tag's name.", "TAG")]
Count = Annotated[int, option("The length of the list.", "-n", value="N", min=1)]
Kind = Annotated[
    ItemKind | None,
    option("The kind of item; else the finest that the community listens to.", "--kind"),
]
KindOfItem = Annotated[ItemKind | None, option("The kind of ITEM, if it is unclear.", "--kind")]
KindOfRated = Annotated[
    Literal["artist", "album", "track", "genre"] | None,
    option("The kind of ITEM, if it is unclear.", "--kind"),
]
Method = Annotated[
    str,
    option("One of `tunegraph methods`.", "--method", value="NAME", autocompletion=method_names),
]
Methods = Annotated[
    list[str] | None,
    option(
        "A method, or `all`; else the blend. Repeatable.",
        "--method",
        value="NAME",
        autocompletion=method_names,
    ),
]
Settings = Annotated[
    list[str] | None,
    option("Change a setting of the method. Repeatable.", "--set", value="NAME=VALUE"),
]
Seed = Annotated[int, option("The seed of every random choice.", "--seed", value="N", min=0)]
DropOutliers = Annotated[
    bool, option("Leave out users more than 3 standard deviations out.", "--drop-outliers")
]
Engine = Annotated[Literal["local", "spark"], option("Where the work runs.", "--engine")]
Master = Annotated[str | None, option("The Spark master.", "--master", value="URL")]
Replace = Annotated[bool, option("Take the place of the data in the home.", "--replace")]
Yes = Annotated[bool, option("Do not ask before replacing.", "--yes", "-y")]
