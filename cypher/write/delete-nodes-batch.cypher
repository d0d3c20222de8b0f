// Delete some of tunegraph's nodes, but never the marker. Repeat until none is deleted.
// :param {limit: 0}
MATCH (node:User|Track|Album|Artist|Genre|Tag)
WITH node LIMIT $limit
DETACH DELETE node
RETURN count(*) AS deleted
