// Little-known artists that their listeners love.
// Of the artists with enough listeners to judge, the less heard half, by mean rating.
// :param {min_listeners: 5, limit: 20}
MATCH (artist:Artist)
WITH artist, COUNT { (artist)<-[:RATED]-() } AS listeners
WHERE listeners >= $min_listeners
WITH collect(artist) AS artists, percentileDisc(listeners, 0.5) AS median
UNWIND artists AS artist
WITH artist
WHERE COUNT { (artist)<-[:RATED]-() } <= median
MATCH (artist)<-[rated:RATED]-()
WITH artist, count(*) AS listeners, avg(rated.rating) AS rating
RETURN artist.name AS artist, listeners, round(rating, 1) AS mean_rating
ORDER BY mean_rating DESC, listeners DESC, artist
LIMIT $limit
