// Whether the database holds nothing but tunegraph's labels and relationship types.
CALL () {
  CALL db.relationshipTypes() YIELD relationshipType
  RETURN collect(relationshipType) AS types
}
RETURN all(type IN types WHERE type IN [
         'LISTENED', 'RATED', 'FRIEND', 'TAGGED', 'ON_ALBUM', 'BY', 'IN_GENRE', 'HAS_TAG', 'USES_TAG',
         'SIMILAR_TO', 'RECOMMENDED'
       ]) AND NOT EXISTS {
         MATCH (node)
         WHERE size(labels(node)) <> 1 OR NOT node:User|Track|Album|Artist|Genre|Tag|Tunegraph
       } AS onlyOurs
