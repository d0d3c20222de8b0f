// A user's taste by genre, by default that of the user with the longest history.
// :param {user: null, limit: 20}
CALL () {
  MATCH (me:User)
  WHERE $user IS NULL OR me.id = $user
  RETURN me ORDER BY COUNT { (me)-[:RATED]->() } DESC, me.id LIMIT 1
}
WITH me, COUNT { (me)-[:RATED]->(:Artist) } AS known
MATCH (me)-[rated:RATED]->(artist:Artist)-[:IN_GENRE]->(genre:Genre)
WITH me, known, genre, artist, rated.rating AS rating
ORDER BY rating DESC, artist.id
WITH me, known, genre, count(*) AS artists, avg(rating) AS rating, collect(artist)[0] AS favourite
RETURN me.id AS user, genre.name AS genre, artists, round(toFloat(artists) / known, 2) AS share,
       round(rating, 1) AS mean_rating, favourite.name AS favourite
ORDER BY artists DESC, mean_rating DESC, genre
LIMIT $limit
