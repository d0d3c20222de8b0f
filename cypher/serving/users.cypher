// The id of every user.
MATCH (me:User)
WHERE me.id IS :: STRING NOT NULL
RETURN collect(me.id) AS ids
