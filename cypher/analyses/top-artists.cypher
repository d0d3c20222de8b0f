// The artists with the most listeners.
// :param {limit: 20}
MATCH (artist:Artist)
WITH artist, COUNT { (artist)<-[:RATED]-() } AS listeners
ORDER BY listeners DESC, artist.id
LIMIT $limit
CALL (artist) { MATCH (artist)<-[listened:LISTENED]-() RETURN sum(listened.plays) AS plays }
CALL (artist) { MATCH (artist)<-[rated:RATED]-() RETURN avg(rated.rating) AS rating }
RETURN artist.name AS artist, listeners, plays, round(rating, 1) AS mean_rating
ORDER BY listeners DESC, artist
