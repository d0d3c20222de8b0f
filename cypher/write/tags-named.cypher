// The tags that a name may mean: the exact one first, then the same but for case, then the most used.
// :param {name: 'Hip Hop', key: 'hiphop'}
MATCH (tag:Tag {key: $key})
RETURN tag.id AS id, tag.name AS name
ORDER BY tag.name = $name DESC, toLower(tag.name) = toLower($name) DESC,
         COUNT { (tag)<-[:USES_TAG]-() } DESC, id
