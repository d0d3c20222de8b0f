// How many users listen to each of some items.
// Every listen has a rating, given or derived, so counting RATED counts each listener once.
// :param {items: ['89', '289', '227'], label: 'Artist'}
UNWIND $items AS itemId
MATCH (item:$($label) {id: itemId})
WITH itemId, COUNT { (item)<-[:RATED]-() } AS listeners
WHERE listeners > 0
RETURN collect(itemId) AS items, collect(listeners) AS score
