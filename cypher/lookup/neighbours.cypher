// The far ends of these nodes' strongest relationships, up to n of each type for each node.
// :param {nodes: [], n: 25}
UNWIND $nodes AS element
MATCH (node) WHERE elementId(node) = element
CALL (node) {
  MATCH (node)-[edge]-(neighbour:User|Track|Album|Artist|Genre|Tag)
  WITH edge, neighbour
  ORDER BY coalesce(edge.plays, edge.rating, edge.users, edge.times, 0) DESC, neighbour.id
  RETURN type(edge) AS type, collect(neighbour)[..$n] AS strongest
}
UNWIND strongest AS neighbour
RETURN DISTINCT elementId(neighbour) AS neighbour
