// Whether the user with this id, if there is one, comes from a personal history.
// :param {user: 'me'}
MATCH (me:User {id: $user})
RETURN me.personal IS NOT NULL AS personal
