// Set the plays that a history gives to tracks, each as its id, its plays and its first time.
// `imported` is the history's part of `plays`, so that plays added by hand stay as they are.
// :param {user: 'me', listens: [['radiohead/ok-computer/karma-police', 3, 1270468740]]}
MATCH (me:User {id: $user})
UNWIND $listens AS row
MATCH (track:Track {id: row[0]})
MERGE (me)-[listened:LISTENED]->(track)
WITH listened, row[1] AS imported, row[2] AS time,
     coalesce(listened.plays, 0) - coalesce(listened.imported, 0) AS byHand
SET listened.plays = imported + CASE WHEN byHand > 0 THEN byHand ELSE 0 END,
    listened.imported = nullIf(imported, 0),
    listened.time = time
WITH listened WHERE listened.plays = 0
DELETE listened
