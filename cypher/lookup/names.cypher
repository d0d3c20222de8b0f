// The ids and names of one label's nodes, best connected first, to search for near matches.
// :param {label: 'Artist', limit: 1000}
MATCH (node:$($label))
WITH node
ORDER BY COUNT { (node)--() } DESC, node.id
LIMIT $limit
RETURN collect(node.id) AS ids, collect(coalesce(node.name, node.id)) AS names
