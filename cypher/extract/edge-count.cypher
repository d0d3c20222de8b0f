// How many relationships a type has, which Neo4j knows without walking them.
// :param {type: 'LISTENED'}
MATCH ()-[edge:$($type)]->()
RETURN count(edge) AS count
