"""The `key` by which a node is found whatever the case, accents and punctuation of its name."""

from tunegraph.graph.text import match_key


def search_key(label: str, id_: str, name: str) -> str | None:
    """A node's `key`, or None where a search by id finds it anyway."""
    if label == "User":
        return None
    key = match_key(name)
    return None if key == name == id_ and label not in ("Genre", "Tag") else key
