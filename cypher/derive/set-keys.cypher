// Set the keys of nodes, each given as an element id and a key.
// :param {keys: []}
UNWIND $keys AS row
MATCH (node) WHERE elementId(node) = row[0]
SET node.key = row[1]
