// Which of tunegraph's labels have any node.
MATCH (node:User) RETURN 'User' AS label LIMIT 1
UNION ALL MATCH (node:Track) RETURN 'Track' AS label LIMIT 1
UNION ALL MATCH (node:Album) RETURN 'Album' AS label LIMIT 1
UNION ALL MATCH (node:Artist) RETURN 'Artist' AS label LIMIT 1
UNION ALL MATCH (node:Genre) RETURN 'Genre' AS label LIMIT 1
UNION ALL MATCH (node:Tag) RETURN 'Tag' AS label LIMIT 1
