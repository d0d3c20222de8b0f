// Every friendship, once.
MATCH (me:User)-[:FRIEND]->(friend:User)
RETURN collect(id(me)) AS user, collect(id(friend)) AS friend
