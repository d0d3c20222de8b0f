// How many nodes each label has, and how many of them are derived.
MATCH (node:User|Track|Album|Artist|Genre|Tag)
UNWIND labels(node) AS kind
WITH kind, count(*) AS count, count(node.derived) AS derived
WHERE kind IN ['User', 'Track', 'Album', 'Artist', 'Genre', 'Tag']
RETURN kind, count, derived
