// Each combination of a type, end labels, property names and `derived` that relationships have,
// and whether several of them join the same two nodes.
MATCH (start:User|Track|Album|Artist|Genre|Tag)
CALL (start) {
  MATCH (start)-[edge]->(end)
  WITH type(edge) AS type, labels(end)[0] AS label, collect(DISTINCT keys(edge)) AS shapes,
       collect(DISTINCT edge.derived) AS marks, count(*) > count(DISTINCT end) AS repeated
  UNWIND shapes AS properties
  RETURN type, label, properties, marks, repeated
}
RETURN DISTINCT labels(start)[0] AS start, type, label AS end, properties, marks, repeated
