// Create relationships of one type from parallel lists.
// `start` and `end` are places in `nodes`, a list of element ids. A property that the type lacks is null.
// :param {type: 'LISTENED', nodes: [], start: [], end: [], plays: [], rating: null, time: null, tags: null}
UNWIND $nodes AS wanted
OPTIONAL MATCH (node) WHERE elementId(node) = wanted
WITH collect([node]) AS nodes
UNWIND range(0, size($start) - 1) AS row
WITH row, nodes[$start[row]][0] AS start, nodes[$end[row]][0] AS end
CREATE (start)-[:$($type) {plays: $plays[row], rating: $rating[row], time: $time[row], tags: $tags[row]}]->(end)
