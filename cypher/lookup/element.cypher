// The element id of one node.
// :param {label: 'User', id: '2'}
MATCH (node:$($label) {id: $id})
RETURN elementId(node) AS node
