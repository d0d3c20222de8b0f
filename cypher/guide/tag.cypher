// The most widely used tag, with its main items, their other tags, and its keenest users.
// :param {items: 10, other_tags: 3, users: 4}
OPTIONAL MATCH (tag:Tag)
WITH tag ORDER BY COUNT { (tag)<-[:USES_TAG]-() } DESC, tag.id LIMIT 1
CALL (tag) {
  MATCH tagging = (tag)<-[has:HAS_TAG]-(item)
  WITH tagging, item ORDER BY has.users DESC, item.id LIMIT $items
  UNWIND [tagging] + COLLECT {
    MATCH beside = (item)-[also:HAS_TAG]->(other) WHERE other <> tag
    RETURN beside ORDER BY also.users DESC, other.id LIMIT $other_tags
  } AS path
  RETURN collect(path) AS paths
}
RETURN CASE WHEN tag IS NULL THEN 'This data set has no tags.' ELSE [tag] + paths + COLLECT {
  MATCH usage = (tag)<-[uses:USES_TAG]-(user)
  RETURN usage ORDER BY uses.times DESC, user.id LIMIT $users
} END AS picture
