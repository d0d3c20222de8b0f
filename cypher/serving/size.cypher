// How much the data set holds, less personal histories, to tell when a model is out of date.
CALL () {
  MATCH (owner:User {personal: true})
  RETURN sum(COUNT { (owner)-[:RATED]->() }) AS personal
}
RETURN COUNT { ()-[:RATED]->() } - personal AS interactions,
       COUNT { ()-[:LISTENED]->() } AS listens,
       COUNT { ()-[:FRIEND]->() } AS friendships,
       COUNT { ()-[:TAGGED]->() } AS taggings,
       COUNT { MATCH (item:Track|Album|Artist) WHERE item.personal IS NULL } AS items
