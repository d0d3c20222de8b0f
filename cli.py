"""The command line. Each command parses, calls the library once, and prints."""

import atexit
import gc
from pathlib import Path
from typing import Annotated, Any, Literal

from tunegraph.recommender import Tunegraph
from tunegraph.recommender.explore.query_sources import analysis_names
from tunegraph.recommender.terminal import options as o
from tunegraph.recommender.terminal import reading as read
from tunegraph.recommender.terminal.commands import Commands
from tunegraph.recommender.terminal.options import argument, option
from tunegraph.recommender.terminal.results import (
    METHODS,
    RANKED,
    RECORD,
    one_row,
    show,
    show_lists,
)
from tunegraph.recommender.terminal.tree import show_tree

root = Commands("A music recommender on a Neo4j graph. Start with `tunegraph demo`.")
add = root.group("add", "Add one listen, rating, friendship or tag.")
remove = root.group("remove", "Remove one listen, rating, friendship or tag, or a user.")
db = root.group("db", "Manage the database that tunegraph runs for a home.")
app = root.app


def main() -> None:
    # Imports make many objects and little garbage. Searching them would take a tenth of a request.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="tunegraph")


@app.callback()
def before_any_command(home: o.Home = None, version: o.Version = False) -> None:
    pass


@root.command("demo")
def demo(tunegraph: Tunegraph, format: o.Format = "table") -> None:
    """Load the sample, train, and recommend with reasons."""
    show(tunegraph.demo(), format, layout=RANKED)


@root.command("load sample", "load sample --dry-run")
def load(
    tunegraph: Tunegraph,
    source: Annotated[str, argument("`sample`, `lastfm`, or a file, folder or zip.", "SOURCE")],
    catalog: Annotated[Path | None, option("A table of the items.", value="FILE")] = None,
    friends: Annotated[Path | None, option("A table of friendships.", value="FILE")] = None,
    tags: Annotated[Path | None, option("A table of users' tags.", value="FILE")] = None,
    user: Annotated[str | None, option("Whose personal history this is.", value="NAME")] = None,
    column: Annotated[
        list[str] | None,
        option("The column of a role; `ROLE=` leaves it out. Repeatable.", value="ROLE=NAME"),
    ] = None,
    kind: Annotated[o.ItemKind | None, option("The kind of a table's items.")] = None,
    scale: Annotated[float | None, option("The highest possible rating.", value="MAX")] = None,
    encoding: Annotated[
        str | None, option("The encoding, if it is not UTF-8.", value="NAME")
    ] = None,
    add: Annotated[bool, option("Add rows to the data in the home.", "--add")] = False,
    replace: o.Replace = False,
    yes: o.Yes = False,
    dry_run: Annotated[bool, option("Only say how the files read.", "--dry-run")] = False,
    format: o.Format = "table",
) -> None:
    """Load a data set, or one person's listening history."""
    columns = read.pairs(column, "--column")
    must_ask = replace and not (yes or dry_run)
    read.confirm_replacing(tunegraph.home.path, tunegraph.server, needed=must_ask)
    loaded = tunegraph.load(
        source,
        catalog=catalog,
        friends=friends,
        tags=tags,
        user=user,
        columns=columns or None,
        kind=kind,
        scale=scale,
        encoding=encoding,
        add=add,
        replace=replace,
        dry_run=dry_run,
    )
    show(loaded, format)


@root.command("train", "train --method als --set factors=32")
def train(
    tunegraph: Tunegraph,
    method: o.Method = "blend",
    kind: o.Kind = None,
    settings: o.Settings = None,
    seed: o.Seed = 0,
    tune: Annotated[bool, option("Search for settings on validation data.", "--tune")] = False,
    budget: Annotated[float, option("The time for --tune.", value="SECONDS", min=1)] = 300,
    drop_outliers: o.DropOutliers = False,
    write_neighbours: Annotated[
        bool, option("Write each item's nearest neighbours into the graph.", "--write-neighbours")
    ] = False,
    engine: o.Engine = "local",
    master: o.Master = None,
    format: o.Format = "table",
) -> None:
    """Fit the blend, or one method, and save it."""
    trained = tunegraph.train(
        method,
        kind=kind,
        settings=read.pairs(settings, "--set"),
        seed=seed,
        tune=tune,
        budget=budget,
        drop_outliers=drop_outliers,
        write_neighbours=write_neighbours,
        engine=engine,
        master=master,
    )
    show(trained, format)


@root.command(
    "recommend 2",
    "recommend --like Radiohead --like bjork --genre 'trip hop' -n 5",
    "recommend --all --output lists.parquet",
)
def recommend(
    tunegraph: Tunegraph,
    user: Annotated[str | None, argument("A user's id.", "USER")] = None,
    like: Annotated[
        list[str] | None, option("For a guest who likes this. Repeatable.", value="ITEM")
    ] = None,
    everyone: Annotated[bool, option("For every user.", "--all")] = False,
    n: o.Count = 10,
    method: o.Method = "blend",
    kind: o.Kind = None,
    genre: Annotated[str | None, option("Only items in this genre.", value="NAME")] = None,
    tag: Annotated[str | None, option("Only items with this tag.", value="NAME")] = None,
    exclude: Annotated[
        list[str] | None, option("Leave this out. Repeatable.", value="ITEM")
    ] = None,
    per_artist: Annotated[
        int | None, option("The most items by one artist.", value="N", min=1)
    ] = None,
    adventure: Annotated[
        float, option("From familiar, 0, to adventurous, 1.", value="X", min=0, max=1)
    ] = 0.0,
    settings: o.Settings = None,
    reasons: Annotated[
        bool | None, option("Say why; by default yes, except with --all.", show_default=False)
    ] = None,
    write: Annotated[bool, option("Also write the lists into the graph.", "--write")] = False,
    engine: o.Engine = "local",
    master: o.Master = None,
    format: o.Format = "table",
    output: Annotated[
        str | None,  # A Path would drop a slash from a URL such as s3a://lists.
        option(
            "A .csv, .json or .parquet file; for Spark, a folder.", "--output", "-o", value="PATH"
        ),
    ] = None,
) -> None:
    """Recommend music to a user, to a guest, or to everyone."""
    lists: dict[str, Any] = {"n": n, "method": method, "kind": kind}
    controls: dict[str, Any] = {
        "genre": genre,
        "tag": tag,
        "exclude": exclude or (),
        "per_artist": per_artist,
        "adventure": adventure,
        "settings": read.pairs(settings, "--set"),
        "reasons": not everyone if reasons is None else reasons,
        "write": write,
    }
    audiences = [user is not None, bool(like), everyone]
    read.require(sum(audiences) == 1, "Give one of USER, --like and --all.")
    if engine == "spark":
        read.require(everyone, "--engine spark works with --all only.")
        read.refuse("with --engine spark", **controls)
        folder = read.required(output, "--engine spark needs --output DIR.")
        show(tunegraph.recommend_on_spark(folder, master=master, **lists), format)
        return
    read.refuse("without --engine spark", master=master)
    file = o.results_file(None if output is None else Path(output))
    if everyone:
        show_lists(tunegraph.stream_recommendations(**lists, **controls), format, file)
    else:
        one_list = tunegraph.recommend(user, like=like or (), **lists, **controls)
        show(one_list, format, file, RANKED)


@root.command("explain 2 Portishead")
def explain(
    tunegraph: Tunegraph,
    user: o.User,
    item: o.Item,
    kind: o.KindOfItem = None,
    format: o.Format = "table",
    output: o.Output = None,
) -> None:
    """Show why an item suits a user, or does not."""
    show(tunegraph.explain(user, item, kind=kind), format, output, RANKED)


@root.command("similar Portishead", "similar 'Karma Police' -n 5 --format json")
def similar(
    tunegraph: Tunegraph,
    item: o.Item,
    n: o.Count = 10,
    kind: o.KindOfItem = None,
    format: o.Format = "table",
    output: o.Output = None,
) -> None:
    """List the items that are most like one item."""
    show(tunegraph.similar(item, n=n, kind=kind), format, output, RANKED)


@root.command(
    "query \"RETURN '2' AS user, 'portishead' AS artist\" -o pairs.csv",
    "predict pairs.csv --method friends",
)
def predict(
    tunegraph: Tunegraph,
    file: Annotated[Path, argument("A Yahoo test file, or a table of users and items.", "FILE")],
    method: o.Method = "blend",
    kind: o.Kind = None,
    labels: Annotated[Path | None, option("The right answers.", value="FILE")] = None,
    submission: Annotated[
        list[str] | None,
        option("A submission for `ensemble` to combine. Repeatable.", value="FILE=ACCURACY"),
    ] = None,
    settings: o.Settings = None,
    format: o.Format = "table",
    output: Annotated[
        Path | None, option("Write the answers to a file.", "--output", "-o", value="FILE")
    ] = None,
) -> None:
    """Answer a file of pick-three or will-listen questions."""
    answers = tunegraph.predict(
        file,
        method=method,
        kind=kind,
        labels=labels,
        submissions=read.accuracies(submission),
        settings=read.pairs(settings, "--set"),
        output=output,
    )
    if output is None:
        show(answers, format)
    elif measures := answers.attrs.get("measures"):
        show(one_row(measures), format)


@root.command(
    "evaluate --method popular --method als",
    "evaluate --task will-listen --method friends --format json",
)
def evaluate(
    tunegraph: Tunegraph,
    task: Annotated[
        Literal["top-n", "pick-three", "will-listen"], option("The question to answer.")
    ] = "top-n",
    method: o.Methods = None,
    k: Annotated[int, option("The length of a top-n list.", "-k", value="N", min=1)] = 20,
    kind: o.Kind = None,
    seed: o.Seed = 0,
    split: Annotated[
        Literal["random", "time", "new-items", "new-users"], option("What to hold out.")
    ] = "random",
    heldout: Annotated[Path | None, option("The pairs to hold out.", value="FILE")] = None,
    users: Annotated[int | None, option("Test only so many users.", value="N", min=1)] = None,
    settings: o.Settings = None,
    ablate: Annotated[bool, option("Show what each part adds to the blend.", "--ablate")] = False,
    by_history: Annotated[bool, option("Divide by length of history.", "--by-history")] = False,
    drop_outliers: o.DropOutliers = False,
    format: o.Format = "table",
    output: o.Output = None,
) -> None:
    """Compare methods on held-out data."""
    table = tunegraph.evaluate(
        task,
        method or ("blend",),
        k=k,
        kind=kind,
        seed=seed,
        split=split,
        heldout=heldout,
        users=users,
        settings=read.pairs(settings, "--set"),
        ablate=ablate,
        by_history=by_history,
        drop_outliers=drop_outliers,
    )
    show(table, format, output)


@root.command("methods")
def methods(tunegraph: Tunegraph, format: o.Format = "table", output: o.Output = None) -> None:
    """List the methods, and whether the data supports each."""
    show(tunegraph.methods(), format, output, METHODS)


@root.command("stats")
def stats(tunegraph: Tunegraph, format: o.Format = "table", output: o.Output = None) -> None:
    """Count the nodes and relationships of every kind."""
    show(tunegraph.stats(), format, output)


@root.command("report --output sample.html")
def report(
    tunegraph: Tunegraph,
    output: Annotated[Path, option("The file to write.", "--output", "-o", value="FILE")] = Path(
        "tunegraph-report.html"
    ),
) -> None:
    """Write an HTML report on the data and the latest evaluation."""
    tunegraph.report(output)


@root.command("taxonomy", "taxonomy 'trip hop' -n 3", "taxonomy Radiohead --format csv")
def taxonomy(
    tunegraph: Tunegraph,
    name: Annotated[str | None, argument("Where to start; else at the genres.", "NAME")] = None,
    kind: Annotated[
        Literal["genre", "artist", "album"] | None, option("The kind of NAME, if it is unclear.")
    ] = None,
    n: Annotated[int, option("The most entries under each.", "-n", value="N", min=1)] = 10,
    depth: Annotated[
        int | None, option("The levels to descend; else all, or 1 with no NAME.", value="N", min=0)
    ] = None,
    format: o.Format = "table",
    output: o.Output = None,
) -> None:
    """Draw the tree under a genre, an artist or an album."""
    show_tree(tunegraph.taxonomy(name, kind=kind, n=n, depth=depth), format, output)


@root.command("browse --no-open")
def browse(
    tunegraph: Tunegraph,
    open_browser: Annotated[
        bool, option("Open a web browser, or only give the address.", "--open/--no-open")
    ] = True,
    format: o.Format = "table",
) -> None:
    """Open the graph in Neo4j Browser."""
    show(tunegraph.browse(open_browser=open_browser), format, layout=RECORD)


@root.command(
    "query --list",
    "query also-heard --param artist=bjork",
    "query 'MATCH (u:User {id: $id}) RETURN u' --param id=2",
)
def query(
    tunegraph: Tunegraph,
    cypher: Annotated[
        str | None,
        argument(
            "Cypher, a file, a bundled query's name, or - for standard input.",
            "QUERY",
            autocompletion=analysis_names,
        ),
    ] = None,
    param: Annotated[
        list[str] | None,
        option("Text for $NAME; NAME:=JSON for other values. Repeatable.", value="NAME=TEXT"),
    ] = None,
    write: Annotated[bool, option("Let the query change the graph.", "--write")] = False,
    bundled: Annotated[bool, option("List the bundled queries.", "--list")] = False,
    format: o.Format = "table",
    output: o.Output = None,
) -> None:
    """Run Cypher, or a bundled analysis."""
    if bundled:
        show(tunegraph.queries(), format, output)
    else:
        rows = tunegraph.stream_query(read.query(cypher), read.parameters(param), write=write)
        show(rows, format, output)


@root.command("export my-tables")
def export(
    tunegraph: Tunegraph,
    folder: Annotated[Path, argument("Where to.", "DIR")],
    format: o.Format = "table",
) -> None:
    """Write the data as tables that `load` reads back."""
    show(tunegraph.export(folder), format)


@add.command("add listen 2 Slowdive --plays 12")
def add_listen(
    tunegraph: Tunegraph,
    user: o.User,
    item: o.Item,
    plays: Annotated[int, option("How many plays.", value="N", min=1)] = 1,
    kind: o.KindOfItem = None,
) -> None:
    """Record that a user played an item."""
    tunegraph.add_listen(user, item, plays=plays, kind=kind)


@add.command("add rating 2 'OK Computer' 90")
def add_rating(
    tunegraph: Tunegraph,
    user: o.User,
    item: o.Item,
    rating: Annotated[float, argument("From 0 to 100.", "RATING")],
    kind: o.KindOfRated = None,
) -> None:
    """Record a user's rating of an item or a genre."""
    tunegraph.add_rating(user, item, rating, kind=kind)


@add.command("add friendship 2 7")
def add_friendship(tunegraph: Tunegraph, user: o.User, friend: o.Friend) -> None:
    """Record that two users are friends."""
    tunegraph.add_friendship(user, friend)


@add.command("add tag 2 Slowdive dreamy")
def add_tag(
    tunegraph: Tunegraph, user: o.User, item: o.Item, tag: o.Tag, kind: o.KindOfItem = None
) -> None:
    """Record that a user put a tag on an item."""
    tunegraph.add_tag(user, item, tag, kind=kind)


@remove.command("remove listen 2 Slowdive")
def remove_listen(
    tunegraph: Tunegraph, user: o.User, item: o.Item, kind: o.KindOfItem = None
) -> None:
    """Remove a user's plays of an item."""
    tunegraph.remove_listen(user, item, kind=kind)


@remove.command("remove rating 2 'OK Computer'")
def remove_rating(
    tunegraph: Tunegraph, user: o.User, item: o.Item, kind: o.KindOfRated = None
) -> None:
    """Remove a user's rating of an item or a genre."""
    tunegraph.remove_rating(user, item, kind=kind)


@remove.command("remove friendship 2 7")
def remove_friendship(tunegraph: Tunegraph, user: o.User, friend: o.Friend) -> None:
    """Remove a friendship."""
    tunegraph.remove_friendship(user, friend)


@remove.command("remove tag 2 Slowdive dreamy")
def remove_tag(
    tunegraph: Tunegraph, user: o.User, item: o.Item, tag: o.Tag, kind: o.KindOfItem = None
) -> None:
    """Remove a tag that a user put on an item."""
    tunegraph.remove_tag(user, item, tag, kind=kind)


@remove.command("remove user 300")
def remove_user(tunegraph: Tunegraph, user: o.User) -> None:
    """Remove a user from the graph and the saved models."""
    tunegraph.remove_user(user)


@db.command("db start")
def db_start(tunegraph: Tunegraph, format: o.Format = "table") -> None:
    """Start the database. Other commands do so as needed."""
    show(tunegraph.start_database(), format, layout=RECORD)


@db.command("db status")
def db_status(tunegraph: Tunegraph, format: o.Format = "table") -> None:
    """Say whether the database runs, and where."""
    show(tunegraph.database_status(), format, layout=RECORD)


@db.command("db backup sample.zip")
def db_backup(
    tunegraph: Tunegraph,
    file: Annotated[Path, argument("Where to.", "FILE")],
    format: o.Format = "table",
) -> None:
    """Save the graph, the models and the histories in one file."""
    show(tunegraph.backup(file), format)


@db.command("db restore sample.zip --replace")
def db_restore(
    tunegraph: Tunegraph,
    file: Annotated[Path, argument("What `db backup` wrote.", "FILE")],
    replace: o.Replace = False,
    yes: o.Yes = False,
) -> None:
    """Bring a home back from a backup."""
    read.confirm_replacing(tunegraph.home.path, needed=replace and not (yes or tunegraph.server))
    tunegraph.restore(file, replace=replace)


@db.command("db stop")
def db_stop(tunegraph: Tunegraph) -> None:
    """Stop the database."""
    tunegraph.stop_database()
