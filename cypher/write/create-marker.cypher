// Claim the database for tunegraph.
// :param {format: 1}
MERGE (marker:Tunegraph {name: 'tunegraph'})
ON CREATE SET marker.format = $format, marker.revision = 0
