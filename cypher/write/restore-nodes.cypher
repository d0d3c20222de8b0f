// Put back nodes of one label, as `read-personal` gave them.
// :param {label: 'User', nodes: [{values: {id: 'me', name: 'me', personal: true}}]}
UNWIND $nodes AS row
MERGE (node:$($label) {id: row.values.id})
ON CREATE SET node = row.values
