// The artists on whom listeners disagree most, by the spread of their ratings.
// :param {min_listeners: 10, limit: 20}
MATCH (artist:Artist)
WHERE COUNT { (artist)<-[:RATED]-() } >= $min_listeners
MATCH (artist)<-[rated:RATED]-()
WITH artist, count(*) AS listeners, avg(rated.rating) AS rating, stDevP(rated.rating) AS spread
RETURN artist.name AS artist, listeners, round(rating, 1) AS mean_rating,
       round(spread, 1) AS standard_deviation
ORDER BY standard_deviation DESC, listeners DESC, artist
LIMIT $limit
