// Take a user's tag off an item. No row comes back if it was not there.
// :param {user: '2', label: 'Artist', item: '51', tag: 'dreamy'}
MATCH (:User {id: $user})-[tagged:TAGGED]->(item:$($label) {id: $item})
WHERE $tag IN tagged.tags
WITH item, tagged, [id IN tagged.tags WHERE id <> $tag] AS others
FOREACH (_ IN CASE WHEN others <> [] THEN [1] END | SET tagged.tags = others)
FOREACH (_ IN CASE WHEN others = [] THEN [1] END | DELETE tagged)
RETURN DISTINCT elementId(item) AS item
