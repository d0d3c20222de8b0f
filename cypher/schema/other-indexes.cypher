// The statements that create the indexes which are neither tunegraph's nor part of every store.
// :param {ours: ['tunegraph_unique_user']}
SHOW INDEXES YIELD name, type, owningConstraint, createStatement
WHERE NOT name IN $ours AND owningConstraint IS NULL AND type <> 'LOOKUP'
RETURN createStatement AS statement
