// The tags that the most users use.
// :param {limit: 20}
MATCH (tag:Tag)<-[uses:USES_TAG]-()
WITH tag, count(*) AS users, sum(uses.times) AS times
RETURN tag.name AS tag, users, times, COUNT { (tag)<-[:HAS_TAG]-() } AS items
ORDER BY users DESC, times DESC, tag
LIMIT $limit
