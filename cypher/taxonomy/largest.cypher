// The n nodes of one label with the most beneath them, and how many there are in all.
// :param {label: 'Genre', n: 10}
MATCH (root:$($label))
WITH root, COUNT { (root)<-[:IN_GENRE|BY|ON_ALBUM]-() } AS size,
     COUNT { (root)<-[:RATED]-() } AS listeners
ORDER BY size DESC, listeners DESC, root.id
RETURN collect(root {kind: toLower($label), .id, name: coalesce(root.name, root.id), listeners})[..$n]
         AS roots,
       count(*) AS total
