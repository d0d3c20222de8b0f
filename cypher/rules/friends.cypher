// How many of a user's friends listen to each item.
// A friend who rated it below $lowest_rating does not count, unless the rating comes from plays.
// A request names the items to score, or has null for the best ones that the walk reaches.
// :param {requests: [{user: '2', items: null}], label: 'Artist', limit: 20, lowest_rating: 0}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me, request) {
  MATCH (me)-[:FRIEND]-(friend:User)-[rated:RATED]->(item)
  WHERE CASE WHEN $lowest_rating = 0 OR rated.rating >= $lowest_rating THEN true
             WHEN rated.derived THEN EXISTS { (friend)-[:LISTENED]->(item) } END
  WITH item, count(*) AS friends
  MATCH (item:$($label)) WHERE request.items IS NULL OR item.id IN request.items
  WITH item, friends ORDER BY friends DESC LIMIT $limit
  RETURN collect(item.id) AS items, collect(friends) AS score
}
RETURN me.id AS user, items, score
