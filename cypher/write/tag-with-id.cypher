// The tag with this id, if there is one.
// :param {tag: '13'}
MATCH (tag:Tag {id: $tag})
RETURN tag.name AS name
