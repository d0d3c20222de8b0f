// The users with the most friends, and how many people they reach in two steps.
// :param {limit: 20}
MATCH (user:User)
WITH user, COUNT { (user)-[:FRIEND]-() } AS friends
WHERE friends > 0
WITH user, friends
ORDER BY friends DESC, user.id
LIMIT $limit
RETURN user.id AS user, friends,
       COUNT {
         MATCH (user)-[:FRIEND*1..2]-(reached:User) WHERE reached <> user RETURN DISTINCT reached
       } AS within_two_steps
