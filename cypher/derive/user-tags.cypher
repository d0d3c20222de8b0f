// Count the items on which each user put each tag.
// :param {users: ['2']}
UNWIND $users AS id
MATCH (me:User {id: id})
CALL (me) {
  MATCH (me)-[tagged:TAGGED]->(:Track|Album|Artist)
  UNWIND tagged.tags AS tagId
  RETURN tagId, null AS present
  UNION ALL
  MATCH (me)-[present:USES_TAG]->(tag:Tag)
  RETURN tag.id AS tagId, present
}
WITH me, tagId, count(*) - count(present) AS times, head(collect(present)) AS old
WHERE old IS NULL OR (old.derived AND old.times <> times)
FOREACH (_ IN CASE WHEN times > 0 THEN [1] END | SET old.times = times)
FOREACH (_ IN CASE WHEN times = 0 THEN [1] END | DELETE old)
WITH me, tagId, times WHERE old IS NULL
WITH tagId, collect([me, times]) AS uses
MATCH (tag:Tag {id: tagId})
UNWIND uses AS use
WITH tag, use[0] AS me, use[1] AS times
CREATE (me)-[:USES_TAG {times: times, derived: true}]->(tag)
