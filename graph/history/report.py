"""Telling a person how much of their history the loaded data knows."""

import pandas as pd

from tunegraph.graph.marker import Marker
from tunegraph.graph.progress import log
from tunegraph.graph.readers import hetrec
from tunegraph.graph.text import printable

_NAMES_SHOWN = 10
_ENDS_IN_2011 = "ends in 2011, so it knows no later artist"


def match_summary(user: str, matched: pd.DataFrame) -> pd.DataFrame:
    """How many plays, artists, albums and tracks there are, and how many the catalogue has."""
    rows = [("plays", matched["plays"].sum(), matched["plays"][matched["artist_known"]].sum())]
    for kind in ("artist", "album", "track"):
        ids = matched[f"{kind}_id"]
        rows.append((f"{kind}s", ids.nunique(), ids[matched[f"{kind}_known"]].nunique()))
    summary = pd.DataFrame(rows, columns=["what", "count", "matched"])
    summary.insert(0, "user", user)
    summary.attrs["unmatched"] = _plays_by_artist(matched[~matched["artist_known"]])
    return summary


def tell_match(user: str, matched: pd.DataFrame, marker: Marker | None) -> None:
    if marker is None:
        log.warning(
            "No community data is loaded, so there is nothing to match the history '%s' to. Run "
            "`tunegraph load lastfm` for good results: the history is kept and matched then. "
            "That data %s.",
            printable(user),
            _ENDS_IN_2011,
        )
        return
    known, unknown = matched[matched["artist_known"]], matched[~matched["artist_known"]]
    log.info(
        "History '%s': matched %s of %s artists, with %.0f%% of the plays.",
        printable(user),
        f"{known['artist_id'].nunique():,}",
        f"{matched['artist_id'].nunique():,}",
        100 * known["plays"].sum() / matched["plays"].sum(),
    )
    if len(unknown):
        log.info("Most played of those not matched: %s.", _most_played(unknown))
    if matched["namesakes"].any():
        log.info(
            "Several artists share each of these names, and the likeliest was taken: %s.",
            _most_played(matched[matched["namesakes"]]),
        )
    if marker.is_sample:
        log.warning(
            "The sample's listeners are made up. Run `tunegraph load lastfm` for good results: "
            "the history is kept and matched again. That data %s.",
            _ENDS_IN_2011,
        )
    elif known.empty:
        log.warning(
            "The loaded data has no artist of the history '%s', so it cannot follow that taste.",
            printable(user),
        )
    if marker.source.startswith(hetrec.NAME):
        log.info("%s %s.", hetrec.NAME, _ENDS_IN_2011)


def _plays_by_artist(rows: pd.DataFrame) -> dict[str, int]:
    names = rows.groupby("artist_id")["artist"].transform("first")
    plays = rows["plays"].groupby(names).sum().sort_values(ascending=False, kind="stable")
    return {str(name): int(count) for name, count in plays.items()}


def _most_played(rows: pd.DataFrame) -> str:
    most = list(_plays_by_artist(rows).items())[:_NAMES_SHOWN]
    return "; ".join(f"{printable(name)} ({plays:,})" for name, plays in most)
