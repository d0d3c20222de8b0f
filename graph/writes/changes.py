"""Adding and removing single facts. Each change rebuilds what it touched."""

from collections.abc import Sequence
from itertools import count

from tunegraph.graph.database import Transaction
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.history.placing import delete_unused_nodes
from tunegraph.graph.kinds import KINDS, LABELS, check_kind
from tunegraph.graph.limits import check_name
from tunegraph.graph.lookup import Node, NotFoundError, find_item, find_user
from tunegraph.graph.marker import read_marker
from tunegraph.graph.progress import log
from tunegraph.graph.text import match_key, printable
from tunegraph.graph.writes.derive import Touched, rebuild, within
from tunegraph.graph.writes.unlink import unlink


def add_listen(writer: Transaction, user: str, item: str, plays: int, kind: str | None) -> str:
    """Add plays to the user's count. Like each function here, it returns a message for people."""
    user, node = _user_and_item(writer, user, item, check_kind(kind))
    (row,) = writer.write("write/add-listen", plays=plays, **_pair(user, node))
    rebuild(within(writer), Touched(listeners={user}))
    done = f"User {user} now has {_plays(row['plays'])} of {_describe(node)}."
    if row["rolledUp"]:
        done += f" This count stands in place of the sum over its tracks, {row['rolledUp']:,}."
    return done


def add_rating(writer: Transaction, user: str, item: str, rating: float, kind: str | None) -> str:
    user, node = _user_and_item(writer, user, item, check_kind(kind, KINDS))
    writer.write("write/add-rating", rating=rating, **_pair(user, node))
    rebuild(within(writer), Touched(listeners={user}))
    done = f"User {user} now rates {_describe(node)} {rating:g} out of 100."
    if (marker := read_marker(writer)) and 0 < rating <= marker.scale < 100:
        done += f" For {rating:g} out of {marker.scale:g}, give {100 * rating / marker.scale:g}."
    return done


def add_friendship(writer: Transaction, user: str, friend: str) -> str:
    user, friend = _find_or_create_user(writer, user), _find_or_create_user(writer, friend)
    if user == friend:
        raise TunegraphError("A friendship needs two different users.")
    writer.write("write/add-friendship", user=user, friend=friend)
    return f"Users {user} and {friend} are friends."


def add_tag(writer: Transaction, user: str, item: str, tag: str, kind: str | None) -> str:
    check_name(tag, "tag")
    user, node = _user_and_item(writer, user, item, check_kind(kind))
    tags = _tags_named(writer, tag)
    tag_id, name = tags[0] if tags else (_unused_tag_id(writer, tag), tag)
    (row,) = writer.write(
        "write/add-tag", tag=tag_id, name=name, key=match_key(name), **_pair(user, node)
    )
    rebuild(within(writer), Touched(taggers={user}, tagged={row["item"]}))
    return f'User {user} has the tag "{name}" on {_describe(node)}.'


def remove_listen(writer: Transaction, user: str, item: str, kind: str | None) -> str:
    """An album's or an artist's plays include those of its tracks, so these go too."""
    user, node = find_user(writer, user), find_item(writer, item, check_kind(kind))
    removed, touched = unlink(writer, [(user, node.kind, node.id)], ["LISTENED"])
    if not removed:
        raise NotFoundError(printable(f"User {user} has no plays of {_describe(node)}."))
    rebuild(within(writer), touched)
    parts = f" They were on {removed:,} items." if removed > 1 else ""
    return f"Removed user {user}'s plays of {_describe(node)}.{parts}"


def remove_rating(writer: Transaction, user: str, item: str, kind: str | None) -> str:
    user, node = find_user(writer, user), find_item(writer, item, check_kind(kind, KINDS))
    removed, touched = unlink(writer, [(user, node.kind, node.id)], ["RATED"], below=False)
    if not removed:
        raise NotFoundError(
            printable(f"User {user} has given no rating of {_describe(node)}. ")
            + "A derived rating goes when the plays or track ratings behind it are removed."
        )
    rebuild(within(writer), touched)
    return f"Removed user {user}'s rating of {_describe(node)}."


def remove_friendship(writer: Transaction, user: str, friend: str) -> str:
    user, friend = find_user(writer, user), find_user(writer, friend)
    if not writer.write("write/remove-friendship", user=user, friend=friend)[0]["removed"]:
        raise NotFoundError(printable(f"Users {user} and {friend} are not friends."))
    return f"Users {user} and {friend} are no longer friends."


def remove_tag(writer: Transaction, user: str, item: str, tag: str, kind: str | None) -> str:
    user, node = find_user(writer, user), find_item(writer, item, check_kind(kind))
    for tag_id, name in _tags_named(writer, tag):
        for row in writer.write("write/remove-tag", tag=tag_id, **_pair(user, node)):
            rebuild(within(writer), Touched(taggers={user}, tagged={row["item"]}))
            writer.write("write/delete-unused-tags", tags=[tag_id])
            return f'Removed user {user}\'s tag "{name}" from {_describe(node)}.'
    raise NotFoundError(printable(f'User {user} has no tag "{tag}" on {_describe(node)}.'))


def remove_user(writer: Transaction, user_id: str) -> None:
    """Delete a user, their share of what is derived, and the nodes that only they brought."""
    for row in writer.write("write/remove-user", user=user_id):
        rebuild(within(writer), Touched(tagged=set(row["tagged"])))
        writer.write("write/delete-unused-tags", tags=row["tags"])
        if row["personal"]:
            delete_unused_nodes(writer)


def _user_and_item(
    writer: Transaction, user: str, item: str, kinds: Sequence[str]
) -> tuple[str, Node]:
    """The ends of a new edge, which must be a fact that an export can hold."""
    node = find_item(writer, item, kinds)
    user = _find_or_create_user(writer, user)
    (row,) = writer.read("write/check-pair", **_pair(user, node))
    if row["standIn"]:
        raise TunegraphError(
            printable(f'"{node.name}" is a tag that stands in for a genre, and cannot be rated.')
        )
    if row["outsideDataSet"]:
        raise TunegraphError(
            printable(f"Only a personal history has {_describe(node)}. ")
            + "Bring it into the data set with `tunegraph load --add` first."
        )
    return user, node


def _find_or_create_user(writer: Transaction, user: str) -> str:
    try:
        return find_user(writer, user)
    except NotFoundError:
        user = user.removeprefix("user:")
        check_name(user, "user")
        writer.write("write/create-nodes", label="User", id=[user], name=[user], key=[None])
        log.info("There was no user %s, so this makes one.", user)
        return user


def _tags_named(writer: Transaction, name: str) -> list[tuple[str, str]]:
    """Ids and names, the closest first. Ids are not searched: a tag may well be called 2008."""
    rows = writer.read("write/tags-named", name=name, key=match_key(name))
    return [(row["id"], row["name"]) for row in rows]


def _unused_tag_id(writer: Transaction, name: str) -> str:
    candidates = (f"{name}~{number}" if number else name for number in count())
    return next(id_ for id_ in candidates if not writer.read("write/tag-with-id", tag=id_))


def _pair(user: str, item: Node) -> dict[str, str]:
    return {"user": user, "label": LABELS[item.kind], "item": item.id}


def _describe(item: Node) -> str:
    return f'the {item.kind} "{item.name}"'


def _plays(number: int) -> str:
    return f"{number:,} play{'' if number == 1 else 's'}"
