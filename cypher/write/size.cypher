// About how many nodes and relationships a replacement has to delete.
MATCH (node:User|Track|Album|Artist|Genre|Tag)
RETURN count(node) + sum(COUNT { (node)-->() }) AS size
