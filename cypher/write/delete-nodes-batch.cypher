// Delete some of tunegraph's nodes, after their relationships. Repeat until fewer than `limit` are done.
// A node that somebody else's label or relationship is on only leaves the data set.
// :param {limit: 0}
MATCH (node:User|Track|Album|Artist|Genre|Tag)
WITH node, size(labels(node)) > 1 OR EXISTS { (node)--() } AS shared LIMIT $limit
FOREACH (_ IN CASE WHEN shared THEN [1] END |
  SET node:Replaced
  REMOVE node:User:Track:Album:Artist:Genre:Tag
)
FOREACH (_ IN CASE WHEN NOT shared THEN [1] END | DELETE node)
RETURN count(*) AS done, count(CASE WHEN shared THEN 1 END) AS kept
