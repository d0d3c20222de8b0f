// How many of a user's top tags are on each item, or on its album or artist.
// Tags rank by the times used or, with by_plays, by the plays of the items that they were put on.
// With with_friends, each friend's top tags count too. tag_order settles ties between tags.
// A request names the items to score, or has null for the best ones that the walk reaches.
// :param {requests: [{user: '2', items: null}], label: 'Artist', limit: 20, tags: 16, by_plays: false, with_friends: false, tag_order: {}}
UNWIND $requests AS request
MATCH (me:User {id: request.user})
CALL (me, request) {
  UNWIND [me] + [(me)-[:FRIEND]-(friend) WHERE $with_friends | friend] AS person
  CALL (person) {
    CALL (person) {
      MATCH (person)-[uses:USES_TAG]->(tag) WHERE NOT $by_plays
      RETURN tag.id AS tagId, uses.times AS amount
      UNION ALL
      WITH person WHERE $by_plays AND EXISTS { (person)-[:TAGGED]->() }
      MATCH (person)-[edge:TAGGED|LISTENED|RATED]->(item)
      WITH item, collect(edge) AS edges WHERE size(edges) > 1
      WITH [edge IN edges WHERE edge:TAGGED | edge.tags][0] AS tagIds, edges WHERE tagIds IS NOT NULL
      // Where there are no plays, the rating stands in.
      WITH tagIds, coalesce([edge IN edges WHERE edge:LISTENED | edge.plays][0],
                            [edge IN edges WHERE edge:RATED | edge.rating][0]) AS amount
      UNWIND tagIds AS tagId
      RETURN tagId, amount
    }
    WITH tagId, sum(amount) AS amount
    RETURN tagId ORDER BY amount DESC, $tag_order[tagId], tagId LIMIT $tags
  }
  WITH tagId, count(*) AS people
  MATCH (:Tag {id: tagId})<-[:HAS_TAG]-(item)
  WITH item, sum(people) AS matches
  UNWIND CASE
    WHEN $label IN labels(item) THEN [item]
    ELSE [(item)<-[:BY|ON_ALBUM]-(below) | below]
  END AS candidate
  MATCH (candidate:$($label)) WHERE request.items IS NULL OR candidate.id IN request.items
  WITH candidate, sum(matches) AS matches
  ORDER BY matches DESC LIMIT $limit
  RETURN collect(candidate.id) AS items, collect(matches) AS score
}
RETURN me.id AS user, items, score
