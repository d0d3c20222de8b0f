// The nodes that personal histories brought, and the given relationships at them.
MATCH (node:User|Track|Album|Artist|Tag) WHERE node.personal
WITH collect(node) AS personal
RETURN [node IN personal | {label: labels(node)[0], values: properties(node)}] AS nodes,
       COLLECT {
         UNWIND personal AS node
         MATCH (node)-[edge]-() WHERE edge.derived IS NULL
         WITH DISTINCT edge, startNode(edge) AS start, endNode(edge) AS end
         RETURN {startLabel: labels(start)[0], start: start.id, endLabel: labels(end)[0], end: end.id,
                 type: type(edge), values: properties(edge)}
       } AS edges
