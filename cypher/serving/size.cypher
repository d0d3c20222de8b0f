// How many interactions, friendships and items the data set has, to tell when a model is out of date.
RETURN COUNT { ()-[:RATED]->() } AS interactions,
       COUNT { ()-[:FRIEND]->() } AS friendships,
       COUNT { ()-[:TAGGED]->() } AS taggings,
       COUNT { MATCH (item:Track|Album|Artist) WHERE item.personal IS NULL } AS items
