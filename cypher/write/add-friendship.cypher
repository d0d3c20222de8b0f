// Make two users friends. A friendship is stored once, in either direction.
// :param {user: '2', friend: '3'}
MATCH (me:User {id: $user})
MATCH (friend:User {id: $friend})
MERGE (me)-[:FRIEND]-(friend)
