// For each label that is searched by name, its nodes' element ids, ids, names and keys.
MATCH (node:Track|Album|Artist|Genre|Tag) WHERE node.id IS NOT NULL
WITH node, [label IN labels(node) WHERE label IN ['Track', 'Album', 'Artist', 'Genre', 'Tag']][0] AS label
RETURN label,
       collect(elementId(node)) AS nodes,
       collect(coalesce(toStringOrNull(node.id), '')) AS ids,
       collect(coalesce(toStringOrNull(node.name), toStringOrNull(node.id), '')) AS names,
       collect(coalesce(node.key, false)) AS keys
