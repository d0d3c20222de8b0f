"""Small tables written to files, and data sets as plain values to compare."""

from tunegraph.graph.readers.tables import read_tables


def write(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, interactions, **options):
    """Read tables that are given as the contents of their files."""
    for name in ("catalog", "friends", "tags"):
        if name in options:
            options[name] = write(folder, options[name], f"{name}.csv")
    return read_tables(write(folder, interactions), **options)


def facts(reading, table, *columns):
    return set(reading.dataset.with_ids(table)[list(columns)].itertuples(index=False, name=None))
