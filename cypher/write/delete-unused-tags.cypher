// Delete those of these tags that nobody uses any more. They were their last user's words.
// :param {tags: ['dreamy']}
UNWIND $tags AS id
MATCH (tag:Tag {id: id})
WHERE NOT (tag)--()
DELETE tag
