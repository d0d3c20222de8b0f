// Each combination of a type, end labels and property names that relationships have.
MATCH (start:User|Track|Album|Artist|Genre|Tag)-[edge]->(end)
RETURN DISTINCT labels(start)[0] AS start, type(edge) AS type, labels(end)[0] AS end,
       keys(edge) AS properties
