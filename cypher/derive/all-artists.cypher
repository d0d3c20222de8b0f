// Every artist's element id and number of catalogue edges, to make batches from.
MATCH (artist:Artist)
RETURN collect(elementId(artist)) AS nodes, collect(COUNT { (artist)-[:BY|HAS_TAG]-() }) AS edges
