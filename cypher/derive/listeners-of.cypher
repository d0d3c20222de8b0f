// The users whose roll-ups depend on where these tracks and albums stand in the catalogue.
// :param {items: []}
UNWIND $items AS wanted
MATCH (item:Track|Album) WHERE elementId(item) = wanted
MATCH (item)<-[:ON_ALBUM*0..1]-()<-[:LISTENED|RATED]-(me:User)
WITH DISTINCT me
RETURN collect(me.id) AS nodes, collect(COUNT { (me)-->() }) AS edges
