// Sum each user's plays of tracks and albums up to their albums and artists.
// A track with no artist takes its album's. A given listen is never replaced.
// :param {users: ['2']}
UNWIND $users AS id
MATCH (me:User {id: id})
CALL (me) {
  MATCH (me)-[listened:LISTENED]->(played:Track|Album) WHERE listened.derived IS NULL
  CALL (played) {
    MATCH (played)-[:ON_ALBUM|BY]->(item:Album|Artist) RETURN item
    UNION
    MATCH (played)-[:ON_ALBUM]->()-[:BY]->(item:Artist) WHERE NOT (played)-[:BY]->() RETURN item
  }
  RETURN item, listened.plays AS part, null AS present
  UNION ALL
  MATCH (me)-[present:LISTENED]->(item:Album|Artist)
  RETURN item, null AS part, present
}
WITH me, item,
     CASE WHEN count(part) > 0 AND count(present) = count(present.derived) THEN sum(part) END AS plays,
     head(collect(CASE WHEN present.derived THEN present END)) AS old
WHERE coalesce(old.plays, -1) <> coalesce(plays, -1)
FOREACH (_ IN CASE WHEN old IS NULL THEN [1] END | CREATE (me)-[:LISTENED {plays: plays, derived: true}]->(item))
FOREACH (_ IN CASE WHEN plays IS NOT NULL THEN [1] END | SET old.plays = plays)
FOREACH (_ IN CASE WHEN plays IS NULL THEN [1] END | DELETE old)
