// Delete the neighbours that were written for some items.
// :param {label: 'Artist', items: ['51']}
UNWIND $items AS itemId
MATCH (:$($label) {id: itemId})-[old:SIMILAR_TO {derived: true}]->()
DELETE old
