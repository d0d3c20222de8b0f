// Every tag that a user put on an item.
MATCH (me:User)-[tagged:TAGGED]->(item)
UNWIND tagged.tags AS tag
RETURN collect(id(me)) AS user, collect(id(item)) AS item, collect(tag) AS tag
