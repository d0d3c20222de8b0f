// Let an artist's three most-used tags stand in for genres, in a data set that has none.
// Equally used tags go by name. `artists` are element ids.
// :param {artists: []}
UNWIND $artists AS wanted
MATCH (artist:Artist) WHERE elementId(artist) = wanted
CALL (artist) {
  MATCH (artist)-[has:HAS_TAG]->(tag:Tag)
  WITH tag ORDER BY has.users DESC, tag.name, tag.id LIMIT 3
  RETURN 'tag:' + tag.id AS genreId, null AS present
  UNION ALL
  MATCH (artist)-[present:IN_GENRE]->(genre:Genre)
  RETURN genre.id AS genreId, present
}
WITH artist, genreId, count(*) > count(present) AS belongs, head(collect(present)) AS old
WHERE old IS NULL OR (old.derived AND NOT belongs)
DELETE old
WITH artist, genreId WHERE belongs
WITH genreId, collect(artist) AS artists
MERGE (genre:Genre {id: genreId})
ON CREATE SET genre.derived = true
FOREACH (artist IN artists | CREATE (artist)-[:IN_GENRE {derived: true}]->(genre))
