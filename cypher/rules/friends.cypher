// How many of a user's friends listen to each item.
// A request names the items to score, or has null for the best ones that the walk reaches.
// :param {requests: [{user: '2', items: null}], label: 'Artist', limit: 20}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me, request) {
  MATCH (me)-[:FRIEND]-(:User)-[:RATED]->(item)
  WITH item, count(*) AS friends
  MATCH (item:$($label)) WHERE request.items IS NULL OR item.id IN request.items
  WITH item, friends ORDER BY friends DESC LIMIT $limit
  RETURN collect(item.id) AS items, collect(friends) AS score
}
RETURN me.id AS user, items, score
