// Give an artist with no genre of its own those of its albums and tracks. `artists` are element ids.
// :param {artists: []}
UNWIND $artists AS wanted
MATCH (artist:Artist) WHERE elementId(artist) = wanted
WITH artist, EXISTS { (artist)-[own:IN_GENRE]->(:Genre) WHERE own.derived IS NULL } AS hasOwn
CALL (artist, hasOwn) {
  MATCH (artist)<-[:BY]-(:Album|Track)-[:IN_GENRE]->(genre:Genre) WHERE NOT hasOwn
  RETURN genre, null AS present
  UNION
  MATCH (artist)<-[:BY]-(:Album)<-[:ON_ALBUM]-(track:Track) WHERE NOT hasOwn AND NOT (track)-[:BY]->()
  MATCH (track)-[:IN_GENRE]->(genre:Genre)
  RETURN genre, null AS present
  UNION
  MATCH (artist)-[present:IN_GENRE {derived: true}]->(genre)
  RETURN genre, present
}
WITH artist, genre, count(*) > count(present) AS belongs, head(collect(present)) AS old
FOREACH (_ IN CASE WHEN old IS NULL THEN [1] END | CREATE (artist)-[:IN_GENRE {derived: true}]->(genre))
FOREACH (_ IN CASE WHEN NOT belongs THEN [1] END | DELETE old)
