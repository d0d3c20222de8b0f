// Count a write. This locks the marker, so other writers wait until the transaction ends.
MATCH (marker:Tunegraph)
SET marker.revision = marker.revision + 1
RETURN properties(marker) AS marker
