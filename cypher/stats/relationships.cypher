// How many relationships each type has, and how many of them are derived.
// Where listens and ratings are many millions, they are walked only where some may be derived.
CALL () { MATCH (:User)-[edge:LISTENED]->() RETURN count(edge) AS listens }
CALL () { MATCH (:User)-[edge:RATED]->() RETURN count(edge) AS ratings }
MATCH (marker:Tunegraph)
UNWIND [
  {kind: 'LISTENED', count: listens, derived: CASE
    WHEN EXISTS { (:Track|Album) } THEN COUNT { (:User)-[:LISTENED {derived: true}]->() } ELSE 0 END},
  {kind: 'RATED', count: ratings, derived: COUNT {
    MATCH (me:User)
    WHERE ratings < 1000000 OR marker.ratings_roll_up OR EXISTS { (me)-[:LISTENED]->() }
    CALL (me) { MATCH (me)-[rated:RATED {derived: true}]->() RETURN rated }
    RETURN rated
  }}
] AS row
RETURN row.kind AS kind, row.count AS count, row.derived AS derived
UNION ALL
MATCH (:User|Track|Album|Artist)
      -[edge:FRIEND|TAGGED|ON_ALBUM|BY|IN_GENRE|HAS_TAG|USES_TAG|SIMILAR_TO|RECOMMENDED]->()
RETURN type(edge) AS kind, count(*) AS count, count(edge.derived) AS derived
