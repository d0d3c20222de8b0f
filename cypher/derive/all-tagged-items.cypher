// Every tagged item's element id and number of tag edges, to make batches from.
MATCH (item:Track|Album|Artist)
WITH item, COUNT { (item)-[:TAGGED|HAS_TAG]-() } AS edges
WHERE edges > 0
RETURN collect(elementId(item)) AS nodes, collect(edges) AS edges
