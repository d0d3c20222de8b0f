// An item's listeners among a user's friends, who count for 1, and their friends, who count less.
// A request names the items to score, or has null for the best ones that the walk reaches.
// :param {requests: [{user: '2', items: null}], label: 'Artist', limit: 20, distant_weight: 0.1, max_distant: 2000}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me, request) {
  MATCH (me)-[hops:FRIEND*1..2]-(person)
  WHERE person <> me
  WITH person, min(size(hops)) = 1 AS isFriend, count(*) AS mutual
  ORDER BY mutual DESC
  WITH collect({person: person, isFriend: isFriend, mutual: mutual}) AS circle
  // In too wide a circle, the first person past the limit is left out with all who are no closer.
  WITH circle, [member IN circle WHERE NOT member.isFriend | member.mutual][$max_distant] AS tooFew
  UNWIND [member IN circle WHERE member.isFriend OR member.mutual > coalesce(tooFew, 0)] AS member
  WITH member.person AS person, CASE WHEN member.isFriend THEN 1.0 ELSE $distant_weight END AS weight
  MATCH (person)-[:RATED]->(item)
  WITH item, sum(weight) AS listeners
  MATCH (item:$($label)) WHERE request.items IS NULL OR item.id IN request.items
  WITH item, listeners ORDER BY listeners DESC LIMIT $limit
  RETURN collect(item.id) AS items, collect(listeners) AS score
}
RETURN me.id AS user, items, score
