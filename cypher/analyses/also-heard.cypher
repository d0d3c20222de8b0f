// What else the listeners of an artist hear, by default those of the most heard artist.
// The cosine of the two audiences keeps artists that everybody knows from filling the list.
// :param {artist: null, limit: 20}
CALL () {
  MATCH (artist:Artist)
  WHERE $artist IS NULL OR artist.id = $artist
  WITH artist, COUNT { (artist)<-[:RATED]-() } AS audience
  RETURN artist, audience ORDER BY audience DESC, artist.id LIMIT 1
}
MATCH (artist)<-[:RATED]-(:User)-[:RATED]->(other:Artist)
WITH artist, audience, other, count(*) AS shared
RETURN artist.name AS artist, other.name AS also_heard, shared AS shared_listeners,
       round(shared / sqrt(audience * COUNT { (other)<-[:RATED]-() }), 3) AS cosine
ORDER BY cosine DESC, also_heard
LIMIT $limit
