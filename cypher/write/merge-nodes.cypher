// Find or create nodes of one label from parallel lists, and return their element ids in order.
// A new name replaces the old one, unless it only repeats the id.
// :param {label: 'Artist', id: ['new-1'], name: ['Émilie Simon'], key: ['emiliesimon']}
UNWIND range(0, size($id) - 1) AS row
MERGE (node:$($label) {id: $id[row]})
FOREACH (_ IN CASE WHEN node.name IS NULL OR NOT $name[row] IN [node.id, node.name] THEN [1] END |
  SET node.name = $name[row], node.key = $key[row]
)
REMOVE node.personal
RETURN collect(elementId(node)) AS nodes
