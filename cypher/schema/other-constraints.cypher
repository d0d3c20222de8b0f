// The constraints that are not tunegraph's, with the statements that create them.
// :param {ours: ['tunegraph_unique_user']}
SHOW CONSTRAINTS YIELD name, createStatement
WHERE NOT name IN $ours
RETURN name, createStatement AS statement
