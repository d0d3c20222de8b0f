// The users who come from a personal history.
MATCH (me:User {personal: true})
RETURN me.id AS id
ORDER BY id
