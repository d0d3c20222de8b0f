// Put back relationships of one shape, as `read-personal` gave them.
// :param {startLabel: 'User', type: 'RATED', endLabel: 'Artist', edges: [{start: 'me', end: '51', values: {rating: 80.0}}]}
UNWIND $edges AS row
MATCH (start:$($startLabel) {id: row.start})
MATCH (end:$($endLabel) {id: row.end})
MERGE (start)-[edge:$($type)]->(end)
ON CREATE SET edge = row.values
