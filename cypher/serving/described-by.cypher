// The items that have a genre or a tag. One with none of its own takes its album's and its artist's.
// :param {id: 'rock', by: 'Genre', type: 'IN_GENRE', label: 'Artist'}
MATCH (:$($by) {id: $id})<-[:$($type)]-(holder)
CALL (holder) {
  MATCH (holder:$($label))
  RETURN holder AS item
  UNION
  MATCH (holder)<-[:ON_ALBUM|BY*1..2]-(item:$($label))
  WHERE NOT EXISTS { (item)-[:$($type)]->() }
  RETURN item
}
RETURN collect(DISTINCT item.id) AS ids
