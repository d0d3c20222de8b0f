// What the graph holds under tunegraph's own property names, but that a data set cannot express.
UNWIND [
  ['your own relationships at genres that stand in for tags', EXISTS {
    (:Genre {derived: true})-[edge]-() WHERE edge.derived IS NULL
  }],
  ['your own values of personal, derived or key on nodes', EXISTS {
    (node:User|Track|Album|Artist|Genre|Tag)
    WHERE node.personal <> true OR node.derived <> true
       OR (node.derived IS NOT NULL AND NOT node:Genre) OR (node:User AND node.key IS NOT NULL)
  }],
  ['the property imported outside personal histories', EXISTS {
    (me:User)-[listened:LISTENED]->() WHERE me.personal IS NULL AND listened.imported IS NOT NULL
  }],
  ['TAGGED relationships with tags that have no Tag node', EXISTS {
    (:User)-[tagged:TAGGED]->()
    WHERE coalesce(tagged.tags, []) = [] OR any(id IN tagged.tags WHERE NOT EXISTS { (:Tag {id: id}) })
  }]
] AS check
WITH check WHERE check[1]
RETURN check[0] AS description
