"""What a new store would lose is found, and nothing that tunegraph wrote is taken for it."""

import pytest

from support.graphs import cypher, load, random_dataset
from tunegraph.graph.writes.handmade import foreign_data, handmade_data

ENDS = "MATCH (u:User {id: 'u1'}), (a:Artist {id: '1'}), (b:Artist {id: '2'}), (t:Tag {id: 'NA'}) "


@pytest.mark.parametrize("genres", [True, False])
def test_nothing_that_tunegraph_writes_counts(app, tmp_path, genres):
    load(app, random_dataset(1, genres=genres))
    (export := tmp_path / "me.csv").write_text("Wet Leg,Wet Leg,Ur Mum,05 Apr 2022 11:59\n")
    app.load(export, user="me")
    app.add_tag("me", "Ur Mum", "dry")
    app.add_rating("new", "artist:1", 80)
    app.train("item-knn", write_neighbours=True)
    app.recommend("u1", method="popular", write=True)
    written = "MATCH ()-[e:SIMILAR_TO|RECOMMENDED]->() RETURN DISTINCT type(e)"
    assert len(cypher(app.database, written)) == 2
    assert list(handmade_data(app.database)) == []


@pytest.mark.parametrize(
    ("edit", "found", "outlives_a_replacement"),
    [
        ("SET a:Favourite", "labels of your own", True),
        ("CREATE (u)-[:OWNS]->(a)", "OWNS relationships", True),
        ("SET a.country = 'IS'", "country on Artist nodes", False),
        ("SET a.rating = 5", "rating on Artist nodes", False),
        ("CREATE (:Artist {name: 'No id'})", "Artist nodes whose id", False),
        ("MATCH (u)-[e:LISTENED]->() SET e.tags = ['x']", "tags on LISTENED", False),
        ("CREATE (a)-[:FRIEND]->(b)", "FRIEND relationships from Artist to Artist", False),
        ("CREATE (a)-[:SIMILAR_TO {score: 1}]->(b)", "your own SIMILAR_TO", False),
        ("CREATE (a)-[:HAS_TAG {users: 9}]->(t)", "your own HAS_TAG", False),
        ("MATCH (g:Genre) CREATE (u)-[:RATED {rating: 9}]->(g)", "stand in for tags", False),
        ("SET a.personal = false", "values of personal", False),
        ("SET a.derived = true", "values of personal, derived", False),
        ("SET u.key = 'mine'", "or key on nodes", False),
        ("MATCH (u)-[e:RATED]->() SET e.derived = 'no'", "your own RATED", False),
        ("MATCH (u)-[e:LISTENED]->() SET e.imported = 1", "imported outside", False),
        ("MERGE (u)-[e:TAGGED]->(a) SET e.tags = ['none such']", "no Tag node", False),
        ("CREATE (u)-[:LISTENED]->(a), (u)-[:LISTENED]->(a)", "a second LISTENED", False),
    ],
)
def test_an_edit_by_hand_is_named(app, edit, found, outlives_a_replacement):
    load(app, random_dataset(1, genres=False))
    cypher(app.database, ENDS + edit)
    assert found in next(handmade_data(app.database))
    assert bool(list(foreign_data(app.database))) == outlives_a_replacement
