// End a friendship.
// :param {user: '2', friend: '3'}
MATCH (:User {id: $user})-[friendship:FRIEND]-(:User {id: $friend})
DELETE friendship
RETURN count(*) AS removed
