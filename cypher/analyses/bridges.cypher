// The artists that bridge two genres, by default the two with the most artists.
// A user is on the side of the genre in which they know more artists. An artist's score is the
// smaller of its shares of the two sides.
// :param {genre: null, other_genre: null, limit: 20}
CALL () {
  MATCH (one:Genre)
  WHERE one.id = $genre OR ($genre IS NULL AND one.id <> coalesce($other_genre, ''))
  RETURN one ORDER BY COUNT { (one)<-[:IN_GENRE]-(:Artist) } DESC, one.id LIMIT 1
}
CALL (one) {
  MATCH (other:Genre)
  WHERE other <> one AND ($other_genre IS NULL OR other.id = $other_genre)
  RETURN other ORDER BY COUNT { (other)<-[:IN_GENRE]-(:Artist) } DESC, other.id LIMIT 1
}
CALL (one, other) {
  UNWIND [one, other] AS genre
  MATCH (genre)<-[:IN_GENRE]-(:Artist)<-[:RATED]-(fan:User)
  WITH fan, sum(CASE genre WHEN one THEN 1 ELSE -1 END) AS lean
  RETURN collect(CASE WHEN lean > 0 THEN fan END) AS fans,
         collect(CASE WHEN lean < 0 THEN fan END) AS other_fans
}
CALL (fans, other_fans) {
  UNWIND [0, 1] AS side
  UNWIND [fans, other_fans][side] AS fan
  MATCH (fan)-[:RATED]->(artist:Artist)
  RETURN artist, sum(1 - side) AS from_one, sum(side) AS from_other
}
WITH one, other, artist, from_one, from_other, size(fans) AS side, size(other_fans) AS other_side
WHERE from_one > 0 AND from_other > 0
WITH one, other, artist, toFloat(from_one) / side AS share,
     toFloat(from_other) / other_side AS other_share
RETURN artist.name AS artist, one.name AS genre, round(share, 3) AS share,
       other.name AS other_genre, round(other_share, 3) AS other_share
ORDER BY CASE WHEN share < other_share THEN share ELSE other_share END DESC, artist
LIMIT $limit
