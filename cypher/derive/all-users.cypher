// Every user's id and number of edges, to make batches from.
MATCH (me:User) WHERE me.id IS NOT NULL
RETURN collect(me.id) AS nodes, collect(COUNT { (me)-->() }) AS edges
