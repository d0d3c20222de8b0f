// Genres that go together, by the artists that they share.
// The overlap is the shared artists over the artists in either genre. Pairs are ranked by its
// product with the shared artists, since two tiny genres overlap by chance.
// :param {genre: null, min_artists: 3, limit: 20}
MATCH (genre:Genre)
WHERE $genre IS NULL OR genre.id = $genre
WITH genre, COUNT { (genre)<-[:IN_GENRE]-(:Artist) } AS size
MATCH (genre)<-[:IN_GENRE]-(:Artist)-[:IN_GENRE]->(other:Genre)
WHERE $genre IS NOT NULL OR genre.id < other.id
WITH genre, size, other, count(*) AS shared
WHERE shared >= $min_artists
WITH other, collect({genre: genre, size: size, shared: shared}) AS pairs
WITH other, pairs, COUNT { (other)<-[:IN_GENRE]-(:Artist) } AS other_size
UNWIND pairs AS pair
RETURN pair.genre.name AS genre, other.name AS other_genre, pair.shared AS shared_artists,
       round(toFloat(pair.shared) / (pair.size + other_size - pair.shared), 3) AS overlap
ORDER BY overlap * shared_artists DESC, genre, other_genre
LIMIT $limit
