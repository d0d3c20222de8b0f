// A user's favourites, and the albums, artists and genres that tie them together.
// :param {favourites: 14}
MATCH (me:User) WHERE me.id IS NOT NULL
WITH me ORDER BY me.id LIMIT 1000
WITH me ORDER BY abs(COUNT { (me)-[:RATED]->() } - 50), me.id LIMIT 1
MATCH liking = (me)-[rated:RATED]->(item)
WITH liking, item ORDER BY rated.rating DESC, item.id LIMIT $favourites
RETURN liking, COLLECT {
  MATCH up = (item)-[:BY|ON_ALBUM|IN_GENRE]->(parent)
  RETURN up ORDER BY parent:Genre, COUNT { (parent)<-[:IN_GENRE]-() } DESC, parent.id LIMIT 2
} AS parents
