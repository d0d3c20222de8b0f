// Put a history's own tracks or albums under their parents, unless they have a parent of that kind.
// :param {label: 'Track', type: 'BY', parentLabel: 'Artist', links: [['personal:~wetleg/ur', 'personal:~wetleg']]}
UNWIND $links AS link
MATCH (item:$($label) {id: link[0]})
WHERE item.personal AND NOT EXISTS { MATCH (item)-[:$($type)]->() }
MATCH (parent:$($parentLabel) {id: link[1]})
CREATE (item)-[:$($type)]->(parent)
