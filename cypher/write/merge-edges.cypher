// Create or update relationships of one type, from the same lists as `create-edges`.
// Counts, ratings and times replace what is there, tags join it, and a derived edge becomes given.
// A row with no time leaves the stored one.
// :param {type: 'LISTENED', nodes: [], start: [], end: [], plays: [], rating: null, time: null, tags: null}
UNWIND $nodes AS wanted
OPTIONAL MATCH (node) WHERE elementId(node) = wanted
WITH collect([node]) AS nodes
UNWIND range(0, size($start) - 1) AS row
WITH row, nodes[$start[row]][0] AS start, nodes[$end[row]][0] AS end
MERGE (start)-[edge:$($type)]-(end)
WITH row, edge, coalesce($time[row], edge.time) AS time,
     CASE WHEN $tags IS NOT NULL THEN COLLECT {
       UNWIND coalesce(edge.tags, []) + $tags[row] AS tag
       RETURN DISTINCT tag ORDER BY tag
     } END AS tags
WHERE edge.derived
   OR [value IN [edge.plays, edge.rating, edge.time, edge.tags] | coalesce(value, false)]
   <> [value IN [$plays[row], $rating[row], time, tags] | coalesce(value, false)]
SET edge.plays = $plays[row], edge.rating = $rating[row], edge.time = time, edge.tags = tags
REMOVE edge.derived
