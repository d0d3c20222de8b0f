// Record what the database holds. A null takes a property away.
// :param {values: {source: 'plays.csv'}}
MATCH (marker:Tunegraph)
SET marker += $values
