// Create the nodes that only a history brings, each given as its id, name and key.
// :param {label: 'Artist', nodes: [['personal:~wetleg', 'Wet Leg', 'wetleg']]}
UNWIND $nodes AS row
MERGE (node:$($label) {id: row[0]})
ON CREATE SET node.name = row[1], node.key = row[2], node.personal = true
