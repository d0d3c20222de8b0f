// The items, genres and tags that have one of these ids or this folded name, best known first.
// :param {ids: ['51'], key: 'radiohead', kinds: ['track', 'album', 'artist']}
CALL () {
  MATCH (node:Track) WHERE node.id IN $ids OR node.key = $key RETURN node, 'track' AS kind
  UNION ALL
  MATCH (node:Album) WHERE node.id IN $ids OR node.key = $key RETURN node, 'album' AS kind
  UNION ALL
  MATCH (node:Artist) WHERE node.id IN $ids OR node.key = $key RETURN node, 'artist' AS kind
  UNION ALL
  MATCH (node:Genre) WHERE node.id IN $ids OR node.key = $key RETURN node, 'genre' AS kind
  UNION ALL
  MATCH (node:Tag) WHERE node.id IN $ids OR node.key = $key RETURN node, 'tag' AS kind
}
WITH node, kind
WHERE kind IN $kinds
RETURN kind, node.id AS id, coalesce(node.name, node.id) AS name,
       COLLECT {
         MATCH (node)-[:ON_ALBUM*0..1]->()-[:BY]->(artist:Artist)
         RETURN DISTINCT artist {.id, name: coalesce(artist.name, artist.id)}
       } AS artists,
       COUNT { (node)<-[:RATED]-() } AS listeners
ORDER BY listeners DESC, kind, id
