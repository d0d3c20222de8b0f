// Write users' lists, for Cypher to join. No method reads them.
// :param {label: 'Artist', rows: [{user: '2', id: '51', rank: 1, score: 0.5, reasons: []}]}
UNWIND $rows AS row
MATCH (me:User {id: row.user})
MATCH (item:$($label) {id: row.id})
CREATE (me)-[:RECOMMENDED {rank: row.rank, score: row.score, reasons: row.reasons, derived: true}]->(item)
