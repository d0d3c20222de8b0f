// The genres whose artists are heard most, each with its best-known artist.
// A listen here is one user and one artist.
// :param {limit: 20}
MATCH (genre:Genre)<-[:IN_GENRE]-(artist:Artist)
WITH genre, artist, COUNT { (artist)<-[:RATED]-() } AS listeners
ORDER BY listeners DESC, artist.id
WITH genre, count(*) AS artists, sum(listeners) AS listens, collect(artist)[0] AS best_known
RETURN genre.name AS genre, artists, listens, best_known.name AS best_known
ORDER BY listens DESC, genre
LIMIT $limit
