"""Lists on the sample. Tests that write use users and items of their own."""

import re

import pandas as pd
import pytest

from support.evaluation import whole_graph
from tunegraph.recommender import TunegraphError


def ids(app, text, **parameters):
    return set(app.query(text, parameters).iloc[:, 0])


def listeners(app, lists):
    text = "UNWIND $ids AS id MATCH (a:Artist {id: id}) RETURN COUNT { (a)<-[:RATED]-() }"
    return app.query(text, {"ids": list(lists["id"])}).iloc[:, 0]


@pytest.mark.parametrize("method", ["blend", "als", "friends"])
def test_nobody_gets_what_they_have_heard_or_tagged(sample, method):
    lists = sample.recommend_all(method=method, n=30)
    known = sample.query(
        "MATCH (u:User)-[:RATED|TAGGED]->(a:Artist) RETURN u.id AS user, a.id AS id"
    )
    assert lists["user"].nunique() > 250
    assert lists.merge(known).empty
    assert "reasons" not in lists


def test_a_list_is_the_same_alone_and_in_a_batch(sample):
    alone = sample.recommend("7", reasons=False)
    together = sample.recommend_all().query("user == '7'").reset_index(drop=True)
    pd.testing.assert_frame_equal(alone, together, atol=1e-3)
    assert alone["rank"].tolist() == list(range(1, 11))
    assert alone["score"].is_monotonic_decreasing


def test_an_unknown_user_gets_near_matches(sample):
    with pytest.raises(TunegraphError, match=r"1000.*100"):
        sample.recommend("1000")


def test_a_guest_gets_the_same_scene_and_leaves_nothing_behind(sample):
    before = whole_graph(sample.database)
    names = sample.recommend(like=["portishead", "MASSIVE ATTACK", "bjork"], n=5)["name"].tolist()
    assert "Tricky" in names
    assert not {"Portishead", "Massive Attack", "Björk"} & set(names)
    assert whole_graph(sample.database) == before


def test_a_guest_who_names_an_artist_can_get_tracks(sample):
    tracks = sample.recommend(like="Portishead", kind="track")
    assert set(tracks["kind"]) == {"track"}
    assert "Massive Attack" in set(tracks["artist"])


def test_a_user_with_nothing_gets_the_popular_and_then_the_taste_of_friends(sample):
    sample.add_listen("newcomer", "ABBA")
    sample.remove_listen("newcomer", "ABBA")
    top = sample.recommend("newcomer", method="popular")
    assert set(sample.recommend("newcomer", n=5)["id"]) <= set(top["id"])

    fans = sample.query(
        "MATCH (u:User)-[r:RATED]->(:Artist {name: 'Miles Davis'}) "
        "RETURN u.id ORDER BY r.rating DESC, u.id LIMIT 4"
    )
    for fan in fans.iloc[:, 0]:
        sample.add_friendship("newcomer", fan)
    assert "Miles Davis" not in set(top["name"])
    assert "Miles Davis" in set(sample.recommend("newcomer")["name"])


def test_a_new_listen_counts_at_once(sample):
    sample.add_listen("fickle", "Miles Davis")
    assert "John Coltrane" in set(sample.recommend("fickle")["name"])
    for artist in ("John Coltrane", "Metallica", "Slayer", "Iron Maiden"):
        sample.add_listen("fickle", artist, plays=50)
    names = set(sample.recommend("fickle")["name"])
    assert "John Coltrane" not in names
    assert "Black Sabbath" in names


@pytest.mark.parametrize(
    ("option", "pattern"), [("genre", "[:IN_GENRE]->(:Genre"), ("tag", "[:HAS_TAG]->(:Tag")]
)
def test_a_filter_returns_all_that_qualifies_however_foreign(sample, option, pattern):
    qualifying = ids(sample, f"MATCH (a:Artist)-{pattern} {{name: 'jazz'}}) RETURN a.id")
    listed = sample.recommend(like="Slayer", n=100, **{option: "JAZZ"})
    assert len(qualifying) > 3
    assert set(listed["id"]) == qualifying


def test_excluding_an_artist_excludes_their_tracks_and_keeps_the_list_full(sample):
    artist = sample.recommend("7", kind="track")["artist"][0]
    listed = sample.recommend("7", kind="track", exclude=[artist])
    assert len(listed) == 10
    assert artist not in set(listed["artist"])


def test_a_cap_per_artist_keeps_the_list_full(sample):
    assert not sample.recommend("7", kind="track", n=20)["artist"].is_unique
    capped = sample.recommend("7", kind="track", n=20, per_artist=1)
    assert len(capped) == 20
    assert capped["artist"].is_unique


def test_adventure_leads_to_less_known_artists(sample):
    fame = [listeners(sample, sample.recommend("7", adventure=a)).mean() for a in (0, 1)]
    assert fame[1] < fame[0]


@pytest.mark.parametrize(
    "options",
    [{"n": 0}, {"adventure": 2}, {"per_artist": 0}, {"kind": "song"}, {"like": "ABBA"}],
    ids=str,
)
def test_bad_options_are_refused(sample, options):
    with pytest.raises(TunegraphError):
        sample.recommend("7", **options)


def test_similar_items_are_of_one_kind_and_one_scene(sample):
    assert "John Coltrane" in sample.similar("miles davis", n=6)["name"].tolist()
    tracks = sample.similar("Karma Police")
    assert set(tracks["kind"]) == {"track"}
    assert "Karma Police" not in set(tracks["name"])
    assert "Radiohead" in set(tracks["artist"][:3])


def test_explain_agrees_with_the_list(sample):
    best = sample.recommend("7").iloc[0]
    parts = sample.explain("7", f"artist:{best['id']}").set_index("part")
    assert parts.loc["blend", "score"] == pytest.approx(best["score"], abs=1e-4)
    assert parts.loc["blend", "reasons"] == ["number 1 for this user"]
    assert {"als", "ease", "friends", "popularity"} <= set(parts.index)
    assert parts["effect"][1:].is_monotonic_decreasing
    assert any(parts["paths"])


def test_reasons_follow_what_moved_the_score(sample):
    """With the one friend who shares no taste, friends lead. With a history alone, they cannot."""
    (fan,) = ids(sample, "MATCH (u:User)-[:RATED]->(:Artist {name: 'Slayer'}) RETURN min(u.id)")
    sample.add_listen("follower", "ABBA")
    sample.remove_listen("follower", "ABBA")
    sample.add_friendship("follower", fan)
    leading = [reasons[0] for reasons in sample.recommend("follower", n=5)["reasons"]]
    assert any("of your friends" in reason for reason in leading)
    leading = [reasons[0] for reasons in sample.recommend(like="Slayer", n=5)["reasons"]]
    assert all("Slayer" in reason for reason in leading)


HAS = "(end)-[:ON_ALBUM|BY*0..1]->()-[:HAS_TAG|IN_GENRE]->({name: $trait})"
CLAIMS = {
    r"(?P<count>\d+) of your friends (?:listens? to|likes?) \w+": (
        "COUNT { (me)-[:FRIEND]-()-[r:RATED WHERE r.rating >= $low OR r.derived]->(item) } "
        "= toInteger($count)"
    ),
    r"(?:listeners|a listener) of (?P<other>.+) also plays? \w+": (
        "EXISTS { (me)-[:RATED]->({name: $other})<-[:LISTENED]-()-[:LISTENED]->(item) }"
    ),
    r"(?:listeners|a listener) of (?P<other>.+) also likes? \w+": (
        "EXISTS { (me)-[:RATED]->({name: $other})<-[:RATED]-()-[:RATED]->(item) }"
    ),
    r"shares the (?:tag|genre) (?P<trait>.+?) with (?P<other>.+)": (
        "EXISTS { MATCH (me)-[:RATED]->(other {name: $other}) "
        f"WHERE all(end IN [item, other] WHERE EXISTS {{ {HAS} }}) }}"
    ),
    r"in the genre (?P<trait>.+), which you rated (?P<rating>\d+)": (
        "EXISTS { (me)-[:RATED {rating: toFloat($rating)}]->(:Genre {name: $trait})"
        "<-[:IN_GENRE]-()<-[:ON_ALBUM|BY*0..1]-(item) }"
    ),
    r"(?:by|on) (?P<other>.+), (?:whom|an album) you (?:play|like)": (
        "EXISTS { (me)-[:RATED]->({name: $other})<-[:ON_ALBUM|BY*1..2]-(item) }"
    ),
    r"by the artist of (?P<other>.+), an album you rated (?P<rating>\d+)": (
        "EXISTS { (me)-[:RATED {rating: toFloat($rating)}]->(:Album {name: $other})"
        "-[:BY]->()<-[:ON_ALBUM|BY*1..2]-(item) }"
    ),
    r"(?:by|on) (?P<other>.+), (?:whom|an album) you rated (?P<rating>\d+)": (
        "EXISTS { (me)-[:RATED {rating: toFloat($rating)}]->({name: $other})"
        "<-[:ON_ALBUM|BY*1..2]-(item) }"
    ),
    r"you \w+ (?P<count>\d+) (?:other )?tracks? (?:by|on) (?P<other>.+)": (
        "EXISTS { MATCH (item)-[:ON_ALBUM|BY*1..2]->(above {name: $other}) WHERE COUNT { "
        "MATCH (me)-[r:RATED]->(track:Track) WHERE (r.rating >= $low OR r.derived) "
        "AND EXISTS { (track)-[:ON_ALBUM|BY*1..2]->(above) } } = toInteger($count) }"
    ),
    r"has (?P<count>\d+) listeners?": "COUNT { (item)<-[:RATED]-() } = toInteger($count)",
}


@pytest.mark.parametrize("kind", ["artist", "track"])
def test_every_reason_is_true_of_the_graph(sample, kind):
    from tunegraph.recommender.serving.models import Models

    low = Models(sample.database, sample.home).ready("blend", kind).scorer.community.lowest_like
    lists = sample.recommend_all(kind=kind, n=3, reasons=True)
    assert lists["reasons"].map(len).between(1, 3).all()
    checked = set()
    for row in lists.explode("reasons")[::3].itertuples():
        pattern = next(p for p in CLAIMS if re.fullmatch(p, row.reasons))
        values = re.fullmatch(pattern, row.reasons).groupdict()
        found = sample.query(
            f"MATCH (me:User {{id: $user}}), (item:{kind.title()} {{id: $item}}) "
            f"RETURN {CLAIMS[pattern]}",
            values | {"user": row.user, "item": row.id, "low": low},
        )
        assert found.iloc[0, 0], row
        checked.add(pattern)
    assert len(checked) >= 4


def test_written_lists_and_neighbours_are_replaced_and_feed_no_model(sample):
    before = sample.recommend("9", method="ease")
    sample.recommend("9", n=7, write=True)
    listed = sample.recommend("9", n=3, write=True)
    written = "MATCH (:User {id: '9'})-[r:RECOMMENDED]->(a) RETURN a.id, r.reasons ORDER BY r.rank"
    assert (
        sample.query(written).to_numpy().tolist() == listed[["id", "reasons"]].to_numpy().tolist()
    )

    for _ in range(2):
        sample.train("ease", write_neighbours=True)
    nearest = "MATCH (:Artist {name: 'ABBA'})-[s:SIMILAR_TO]->(a) RETURN a.id ORDER BY s.rank"
    assert len(sample.query(nearest)) == 10
    assert sample.recommend("9", method="ease")["id"][:3].tolist() == before["id"][:3].tolist()


def test_a_guests_list_keeps_close_to_a_single_seed(sample):
    close = set(sample.similar("Miles Davis", n=15)["id"])
    assert set(sample.recommend(like="Miles Davis", n=5)["id"]) <= close


def test_a_friend_who_is_newer_than_the_model_counts_at_once(sample):
    sample.add_listen("late", "Miles Davis")
    sample.add_listen("later", "ABBA")
    sample.remove_listen("later", "ABBA")
    alone = sample.recommend("later", n=200).set_index("name")["rank"]
    sample.add_friendship("late", "later")
    befriended = sample.recommend("later", n=200).set_index("name")["rank"]
    assert befriended["Miles Davis"] < alone["Miles Davis"] / 2


def test_very_long_lists_for_everyone_hold_each_item_once(sample):
    lists = sample.recommend_all(n=100_000, method="popular", per_artist=1)
    assert not lists.duplicated(["user", "id"]).any()
    assert lists.groupby("user").size().min() > 100
