// One genre, artist or album, as the root of a tree.
// :param {label: 'Artist', id: 'radiohead'}
MATCH (root:$($label) {id: $id})
RETURN toLower($label) AS kind, root.id AS id, coalesce(root.name, root.id) AS name,
       COUNT { (root)<-[:RATED]-() } AS listeners
