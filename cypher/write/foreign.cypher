// Whether any node has labels that are not tunegraph's, and the relationship types beyond `types`.
// :param {types: ['LISTENED', 'RATED']}
CALL () {
  CALL db.relationshipTypes() YIELD relationshipType
  WHERE NOT relationshipType IN $types
  RETURN collect(relationshipType) AS types
}
RETURN types, EXISTS {
         MATCH (node)
         WHERE size(labels(node)) <> 1 OR NOT node:User|Track|Album|Artist|Genre|Tag|Tunegraph
       } AS labels
