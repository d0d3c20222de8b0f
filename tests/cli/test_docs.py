"""The `tunegraph` commands and the Python that the README and the docs show, page by page.

Small files stand in for those that a reader would bring. The tests of Spark cover its page.
"""

import re
import shlex
from pathlib import Path

import pytest

from support.shared_graph import invoke
from support.sources import played, spotify_account, write_folder, write_zip
from tunegraph.graph.generators.sample import sample_dataset
from tunegraph.graph.generators.yahoo import write_yahoo
from tunegraph.graph.marker import read_marker
from tunegraph.graph.readers import lastfm
from tunegraph.recommender import Tunegraph
from tunegraph.recommender.scorers.registry import find_method

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

STARTS_FROM = {"data-sets": None, "tables": None, "your-history": None, "evaluation": "generated"}
"""What is loaded before a page's commands, where that is not the sample."""
TESTED_ELSEWHERE = {"commands", "spark"}

TABLES = {
    "plays.csv": "account,user,track_id,n\na,a,t1,3\nb,b,t1,1\nb,b,t2,2\n",
    "tracks.csv": "track_id,artist\nt1,Low\nt2,Can\n",
    "friends.csv": "user,friend\na,b\n",
    "tags.csv": "user,track_id,tag\na,t1,slow\n",
}


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [text for language, text in found if language in languages]


def commands(page):
    lines = "".join(blocks(page, "", "sh", "console")).replace("\\\n", "").splitlines()
    lines = [line.removeprefix("$ ") for line in lines]
    return [line for line in lines if line.startswith("tunegraph ")]


def programs(page):
    return [text for text in blocks(page, "python") if "import " in text]


def write_files(folder):
    write_folder(folder, TABLES)
    write_yahoo(folder / "generated", users=40, seed=1)
    for name in ("testIdx2.txt", "test2_new.txt"):
        (folder / name).symlink_to(folder / "generated" / name)
    labels = [line.split("|") for line in (folder / "test2_new.txt").read_text().split()]
    rows = "".join(f"{user}_{track},{label}\n" for user, track, label in labels)
    write_folder(folder, dict.fromkeys(["a.csv", "b.csv"], f"TrackID,Predictor\n{rows}"))
    history = spotify_account(played("Radiohead", "Portishead"))
    write_zip(folder / "my_spotify_data.zip", {"StreamingHistory0.json": history})

    sample = sample_dataset()
    artists = sample.items.query("kind == 'artist'")[["id", "name"]].assign(url="", pictureURL="")
    listens = sample.with_ids("listens").query("kind == 'artist'")[["user", "item", "plays"]]
    listens.columns = ["userID", "artistID", "weight"]
    tables = {"artists.dat": artists, "user_artists.dat": listens}
    hetrec = {name: table.to_csv(sep="\t", index=False) for name, table in tables.items()}
    return write_zip(folder / "hetrec.zip", hetrec)


def start_from(app, source):
    marker = read_marker(app.database)
    if source is None:
        app.query("MATCH (n) DETACH DELETE n", write=True)
    elif not (source == "sample" and marker and marker.is_sample):
        app.load(source, replace=True)


def test_what_the_pages_show_runs(managed_home, tmp_path, monkeypatch, subtests):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TUNEGRAPH_HOME", str(managed_home.path))
    monkeypatch.setattr(find_method("blend").scorer, "folds", 1)
    hetrec = write_files(tmp_path)
    monkeypatch.setattr(lastfm, "download_lastfm", lambda: hetrec)
    pages = [p for p in PAGES if p.stem not in TESTED_ELSEWHERE and commands(p) + programs(p)]
    assert len(pages) > 10
    with Tunegraph() as app:
        for page in sorted(pages, key=lambda page: page.stem in STARTS_FROM):
            start_from(app, STARTS_FROM.get(page.stem, "sample"))
            for command in commands(page):
                with subtests.test(page=page.name, command=command):
                    result = invoke(app, *shlex.split(command, comments=True)[1:])
                    assert result.exit_code == 0, result.stderr
            for program in programs(page):
                with subtests.test(page=page.name, program=program):
                    exec(program, {"__name__": __name__})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
