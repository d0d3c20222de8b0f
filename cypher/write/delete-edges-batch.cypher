// Delete some of the relationships that leave tunegraph's nodes. Repeat until none is deleted.
// :param {limit: 0}
MATCH (:User|Track|Album|Artist|Genre|Tag)-[edge]->()
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
