from itertools import combinations_with_replacement

import pytest

from support import sources
from support.sources import EXPORTS, NOON, played, write_file
from tunegraph.graph.history.overlap import distinct_plays
from tunegraph.graph.readers.exports import read_export

PLAYS = played("Earth, Wind & Fire", "Björk", "Björk", "AC/DC")


@pytest.fixture
def table(tmp_path):
    return lambda text: read_export(write_file(tmp_path / "export", text)).table


@pytest.mark.parametrize(("first", "second"), list(combinations_with_replacement(EXPORTS, 2)))
def test_a_play_in_two_exports_counts_once(table, first, second):
    one, other = table(first(PLAYS[:3])), table(second(PLAYS[1:]))
    both = distinct_plays(one, other)
    assert len(both) == len(PLAYS)
    assert distinct_plays(other, one).equals(both)
    assert distinct_plays(both, other, one).equals(both)


@pytest.mark.parametrize("export", EXPORTS)
def test_two_tracks_at_one_time_both_count(table, export):
    plays = [(NOON, "A", "", "One"), (NOON, "A", "", "Two"), (NOON, "A", "", "Two")]
    assert sorted(distinct_plays(table(export(plays)))["track"]) == ["One", "Two"]


def test_a_short_track_played_twice_in_a_minute_counts_twice(table):
    plays = [(NOON + 5, "A", "", "Short"), (NOON + 40, "A", "", "Short")]
    both = distinct_plays(table(sources.lastfm_eight(plays)), table(sources.lastfm_four(plays)))
    assert both["time"].tolist() == [NOON + 5, NOON + 40]


def test_the_fuller_account_of_a_play_is_kept(table):
    plays = [(NOON, "Earth, Wind & Fire", "", "September")]
    both = distinct_plays(table(sources.lastfm_four(plays)), table(sources.lastfm_eight(plays)))
    assert both["artist"].tolist() == ["Earth, Wind & Fire"]
