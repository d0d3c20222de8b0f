// Count the users of the data set who put each tag on each item. `items` are element ids.
// :param {items: []}
UNWIND $items AS wanted
MATCH (item) WHERE elementId(item) = wanted
CALL (item) {
  MATCH (item)<-[tagged:TAGGED]-(tagger:User) WHERE tagger.personal IS NULL
  UNWIND tagged.tags AS tagId
  RETURN tagId, null AS present
  UNION ALL
  MATCH (item)-[present:HAS_TAG]->(tag:Tag)
  RETURN tag.id AS tagId, present
}
WITH item, tagId, count(*) - count(present) AS users, head(collect(present)) AS old
WHERE old IS NULL OR (old.derived AND old.users <> users)
FOREACH (_ IN CASE WHEN users > 0 THEN [1] END | SET old.users = users)
FOREACH (_ IN CASE WHEN users = 0 THEN [1] END | DELETE old)
WITH item, tagId, users WHERE old IS NULL
WITH tagId, collect([item, users]) AS uses
MATCH (tag:Tag {id: tagId})
UNWIND uses AS use
WITH tag, use[0] AS item, use[1] AS users
CREATE (item)-[:HAS_TAG {users: users, derived: true}]->(tag)
