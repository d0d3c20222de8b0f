// The data set's nodes of one label, with the internal numbers by which edges are extracted.
// :param {label: 'Artist'}
MATCH (node:$($label))
WHERE node.id IS NOT NULL AND node.derived IS NULL AND node.personal IS NULL
RETURN collect(id(node)) AS numbers,
       collect(toString(node.id)) AS ids,
       collect(toString(coalesce(node.name, node.id))) AS names,
       head(collect(CASE WHEN NOT node.id IS :: STRING THEN node.id END)) AS notText
