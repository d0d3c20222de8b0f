// Each combination of labels and property names that nodes have, and whether id and name are text.
MATCH (node:User|Track|Album|Artist|Genre|Tag)
RETURN DISTINCT labels(node) AS labels, keys(node) AS properties,
       node.id IS :: STRING NOT NULL AND node.name IS :: STRING AS isText
