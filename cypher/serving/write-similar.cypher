// Write items' nearest neighbours, for Cypher to join. No method reads them.
// :param {label: 'Artist', rows: [{item: '51', neighbour: '52', rank: 1, score: 0.5}]}
UNWIND $rows AS row
MATCH (item:$($label) {id: row.item})
MATCH (neighbour:$($label) {id: row.neighbour})
CREATE (item)-[:SIMILAR_TO {rank: row.rank, score: row.score, derived: true}]->(neighbour)
