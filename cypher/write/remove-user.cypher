// Delete a user with every relationship, and return the items and tags that the user had joined.
// :param {user: 'nobody'}
MATCH (me:User {id: $user})
WITH me, me.personal IS NOT NULL AS personal,
     COLLECT { MATCH (me)-[:TAGGED]->(item:Track|Album|Artist) RETURN elementId(item) } AS tagged,
     COLLECT { MATCH (me)-[:USES_TAG]->(tag:Tag) RETURN tag.id } AS tags
DETACH DELETE me
RETURN personal, tagged, tags
