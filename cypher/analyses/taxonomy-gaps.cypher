// Gaps in the taxonomy: how many nodes lack each link, with an example.
CALL () {
  MATCH (node:Track) WHERE NOT (node)-[:ON_ALBUM]->()
  RETURN node, 'tracks with no album' AS gap
  UNION ALL
  MATCH (node:Track) WHERE NOT (node)-[:BY]->() AND NOT (node)-[:ON_ALBUM]->()-[:BY]->()
  RETURN node, 'tracks with no artist' AS gap
  UNION ALL
  MATCH (node:Track) WHERE NOT (node)-[:IN_GENRE]->()
  RETURN node, 'tracks with no genre' AS gap
  UNION ALL
  MATCH (node:Album) WHERE NOT (node)-[:BY]->()
  RETURN node, 'albums with no artist' AS gap
  UNION ALL
  MATCH (node:Album) WHERE NOT (node)<-[:ON_ALBUM]-()
  RETURN node, 'albums with no tracks' AS gap
  UNION ALL
  MATCH (node:Album) WHERE NOT (node)-[:IN_GENRE]->()
  RETURN node, 'albums with no genre' AS gap
  UNION ALL
  MATCH (node:Artist) WHERE NOT (node)<-[:BY]-()
  RETURN node, 'artists with no albums or tracks' AS gap
  UNION ALL
  MATCH (node:Artist) WHERE NOT (node)-[:IN_GENRE]->()
  RETURN node, 'artists with no genre' AS gap
  UNION ALL
  MATCH (node:Genre) WHERE NOT (node)<-[:IN_GENRE]-()
  RETURN node, 'genres with nothing in them' AS gap
}
WITH gap, node
ORDER BY COUNT { (node)<-[:RATED]-() } DESC, node.id
RETURN gap, count(*) AS nodes, collect(node.name)[0] AS best_known
ORDER BY nodes DESC, gap
