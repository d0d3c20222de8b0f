// The most heard artists of each genre, and then its albums and tracks that no artist leads to.
// :param {ids: ['trip hop'], n: 10}
MATCH (parent:Genre)<-[:IN_GENRE]-(child)
WHERE parent.id IN $ids
  AND NOT EXISTS { (child)-[:BY|ON_ALBUM]->()-[:IN_GENRE]->(parent) }
  AND NOT EXISTS { (child)-[:ON_ALBUM]->()-[:BY]->()-[:IN_GENRE]->(parent) }
WITH parent, child, COUNT { (child)<-[:RATED]-() } AS listeners
ORDER BY child:Artist DESC, child:Album DESC, listeners DESC, child.id
WITH parent, collect(child) AS children
RETURN parent.id AS parent,
       [child IN children[..$n] | child {
         kind: toLower(labels(child)[0]), .id, name: coalesce(child.name, child.id),
         listeners: COUNT { (child)<-[:RATED]-() }
       }] AS children,
       size(children) AS total
