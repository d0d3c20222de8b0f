// The statements that create the constraints which are not tunegraph's.
// :param {ours: ['tunegraph_unique_user']}
SHOW CONSTRAINTS YIELD name, createStatement
WHERE NOT name IN $ours
RETURN createStatement AS statement
