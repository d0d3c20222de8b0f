// The most heard tracks of each album.
// :param {ids: ['radiohead/ok-computer'], n: 10}
MATCH (parent:Album)<-[:ON_ALBUM]-(child:Track)
WHERE parent.id IN $ids
WITH parent, child, COUNT { (child)<-[:RATED]-() } AS listeners
ORDER BY listeners DESC, child.id
WITH parent, collect(child) AS children
RETURN parent.id AS parent,
       [child IN children[..$n] | child {
         kind: toLower(labels(child)[0]), .id, name: coalesce(child.name, child.id),
         listeners: COUNT { (child)<-[:RATED]-() }
       }] AS children,
       size(children) AS total
