// The users whose artists overlap most with one user's.
// The overlap is the artists that both know over those that either knows. The default user has
// the longest history.
// :param {user: null, limit: 20}
CALL () {
  MATCH (me:User)
  WHERE $user IS NULL OR me.id = $user
  RETURN me ORDER BY COUNT { (me)-[:RATED]->() } DESC, me.id LIMIT 1
}
WITH me, COUNT { (me)-[:RATED]->(:Artist) } AS mine
MATCH (me)-[:RATED]->(:Artist)<-[:RATED]-(other:User)
WITH me, mine, other, count(*) AS shared
WITH me, other, shared,
     toFloat(shared) / (mine + COUNT { (other)-[:RATED]->(:Artist) } - shared) AS overlap
ORDER BY overlap DESC, other.id
LIMIT $limit
RETURN me.id AS user, other.id AS other_user, shared AS shared_artists,
       round(overlap, 3) AS overlap, EXISTS { (me)-[:FRIEND]-(other) } AS friends
