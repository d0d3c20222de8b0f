// These nodes, each with its relationships to the others.
// :param {nodes: []}
UNWIND $nodes AS element
MATCH (node) WHERE elementId(node) = element
RETURN element, toLower(labels(node)[0]) AS kind, properties(node) AS properties,
       [(node)-[edge]->(other) WHERE elementId(other) IN $nodes |
        [type(edge), elementId(other), properties(edge)]] AS edges
