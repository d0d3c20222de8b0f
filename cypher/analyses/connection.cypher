// The shortest chain of genres and tags between two artists, by default the two most heard.
// :param {artist: null, other_artist: null}
CALL () {
  MATCH (one:Artist)
  WHERE one.id = $artist OR ($artist IS NULL AND one.id <> coalesce($other_artist, ''))
  RETURN one ORDER BY COUNT { (one)<-[:RATED]-() } DESC, one.id LIMIT 1
}
CALL (one) {
  MATCH (other:Artist)
  WHERE other <> one AND ($other_artist IS NULL OR other.id = $other_artist)
  RETURN other ORDER BY COUNT { (other)<-[:RATED]-() } DESC, other.id LIMIT 1
}
MATCH path = shortestPath((one)-[:IN_GENRE|HAS_TAG*..12]-(other))
RETURN length(path) AS steps, path
