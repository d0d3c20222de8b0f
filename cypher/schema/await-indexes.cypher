// Wait until every index is built, for up to an hour.
CALL db.awaitIndexes(3600)
