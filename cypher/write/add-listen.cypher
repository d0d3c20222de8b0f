// Add plays to a user's given count for an item, which takes the place of a rolled-up one.
// A first play gets the present time, where the data set has times.
// :param {user: '2', label: 'Artist', item: '51', plays: 1}
CALL () {
  MATCH (:User)-[other:LISTENED]->() WITH other LIMIT 100
  RETURN CASE WHEN count(other.time) > 0 THEN datetime().epochSeconds END AS now
}
MATCH (me:User {id: $user})
MATCH (item:$($label) {id: $item})
MERGE (me)-[listened:LISTENED]->(item)
WITH listened, now,
     CASE WHEN listened.derived THEN listened.plays END AS rolledUp,
     CASE WHEN listened.derived IS NULL THEN listened.plays END AS before
SET listened.plays = coalesce(before, 0) + $plays,
    listened.time = CASE WHEN before IS NULL THEN now ELSE listened.time END
REMOVE listened.derived
RETURN listened.plays AS plays, rolledUp
LIMIT 1
