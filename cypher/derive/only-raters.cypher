// The id and the number of ratings of every user who has no listens.
MATCH (me:User) WHERE me.id IS NOT NULL AND NOT (me)-[:LISTENED]->()
RETURN collect(me.id) AS nodes, collect(COUNT { (me)-[:RATED]->() }) AS edges
