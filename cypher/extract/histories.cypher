// All that some users have done, given or derived, for folding into a saved model.
// Each item comes as its label, its id and an amount. A rating also says whether it was given.
// :param {users: ['2']}
UNWIND $users AS userId
MATCH (me:User {id: userId})
RETURN me.id AS user,
       [(me)-[r:RATED]->(item) | [labels(item), item.id, r.rating, r.derived IS NULL]] AS ratings,
       [(me)-[l:LISTENED]->(item) | [labels(item), item.id, coalesce(l.plays, 1)]] AS plays,
       [(me)-[t:TAGGED]->(item) | [labels(item), item.id, size(t.tags)]] AS tagged,
       [(me)-[u:USES_TAG]->(tag) | [tag.id, u.times]] AS tag_uses,
       [(me)-[:FRIEND]-(friend) | friend.id] AS friends
