// A user's friends, and their friends.
// :param {friends: 7, theirs: 4}
CALL () {
  MATCH (user:User) WHERE user.id IS NOT NULL AND EXISTS { (user)-[:FRIEND]-() }
  WITH user ORDER BY user.id LIMIT 1000
  WITH user ORDER BY abs(COUNT { (user)-[:FRIEND]-() } - $friends), user.id LIMIT 1
  RETURN collect(user)[0] AS me
}
CALL (me) {
  MATCH near = (me)-[:FRIEND]-(friend)
  WITH near, friend ORDER BY friend.id LIMIT $friends
  UNWIND [near] + COLLECT {
    MATCH far = (friend)-[:FRIEND]-(other) WHERE other <> me
    RETURN far ORDER BY other.id LIMIT $theirs
  } AS path
  RETURN collect(path) AS paths
}
RETURN CASE WHEN me IS NULL THEN 'This data set has no friendships.' ELSE paths END AS picture
