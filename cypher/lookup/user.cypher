// The user with this id.
// :param {user: '2'}
MATCH (user:User {id: $user})
RETURN user.id AS id
