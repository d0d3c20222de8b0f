// Create the user of a personal history, unless it is there.
// :param {user: 'me'}
MERGE (me:User {id: $user})
ON CREATE SET me.name = $user, me.personal = true
