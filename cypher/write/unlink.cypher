// Delete the edges from each user to a list of items, and with `below` to their albums and tracks.
// Returns how many given edges went, and the users and items that lost tags.
// :param {label: 'Artist', users: ['2'], items: [['51', '52']], types: ['LISTENED', 'RATED', 'TAGGED'], below: true}
UNWIND range(0, size($users) - 1) AS row
MATCH (me:User {id: $users[row]})
UNWIND $items[row] AS id
MATCH (target:$($label) {id: id})
WITH me, collect(target) AS targets
MATCH (me)-[edge:LISTENED|RATED|TAGGED]->(item)
WHERE type(edge) IN $types AND CASE
  WHEN item IN targets THEN true
  WHEN NOT $below OR item:Artist OR item:Genre THEN false
  ELSE EXISTS {
    MATCH (item)-[:ON_ALBUM|BY]->(parent) WHERE parent IN targets
  } OR EXISTS {
    MATCH (item)-[:ON_ALBUM]->()-[:BY]->(artist) WHERE artist IN targets AND NOT (item)-[:BY]->()
  }
END
WITH me, item, edge, edge.derived IS NULL AS wasGiven, edge:TAGGED AS wasTagged
DELETE edge
RETURN count(CASE WHEN wasGiven THEN 1 END) AS given,
       collect(DISTINCT CASE WHEN wasTagged THEN me.id END) AS taggers,
       collect(DISTINCT CASE WHEN wasTagged THEN elementId(item) END) AS tagged
