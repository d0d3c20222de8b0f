// Delete the nodes of one label that a history brought, and that nothing leads to any more.
// :param {label: 'Track'}
MATCH (node:$($label))
WHERE node.personal AND NOT ()-->(node)
DETACH DELETE node
