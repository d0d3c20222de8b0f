// Put a user's tag on an item. A tag that only personal users have used is personal too.
// :param {user: '2', label: 'Artist', item: '51', tag: 'dreamy', name: 'dreamy', key: 'dreamy'}
MATCH (me:User {id: $user})
MATCH (item:$($label) {id: $item})
MERGE (tag:Tag {id: $tag})
ON CREATE SET tag.name = $name, tag.key = $key, tag.personal = me.personal
FOREACH (_ IN CASE WHEN me.personal IS NULL THEN [1] END | REMOVE tag.personal)
MERGE (me)-[tagged:TAGGED]->(item)
SET tagged.tags = COLLECT { UNWIND coalesce(tagged.tags, []) + $tag AS id RETURN DISTINCT id ORDER BY id }
RETURN DISTINCT elementId(item) AS item
