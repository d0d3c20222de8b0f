// Create nodes of one label from parallel lists, and return their element ids in order.
// :param {label: 'Artist', id: ['new-1'], name: ['Émilie Simon'], key: ['emiliesimon']}
UNWIND range(0, size($id) - 1) AS row
CREATE (node:$($label) {id: $id[row], name: $name[row], key: $key[row]})
RETURN collect(elementId(node)) AS nodes
