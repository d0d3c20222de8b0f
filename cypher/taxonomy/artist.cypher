// The most heard albums of each artist, and then the artist's tracks that are on none of them.
// :param {ids: ['radiohead'], n: 10}
MATCH (parent:Artist)<-[:BY]-(child)
WHERE parent.id IN $ids AND NOT EXISTS { (child)-[:ON_ALBUM]->()-[:BY]->(parent) }
WITH parent, child, COUNT { (child)<-[:RATED]-() } AS listeners
ORDER BY child:Album DESC, listeners DESC, child.id
WITH parent, collect(child) AS children
RETURN parent.id AS parent,
       [child IN children[..$n] | child {
         kind: toLower(labels(child)[0]), .id, name: coalesce(child.name, child.id),
         listeners: COUNT { (child)<-[:RATED]-() }
       }] AS children,
       size(children) AS total
