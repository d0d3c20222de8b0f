// The data set's items of one label, each with its number of listeners.
// Every listen has a rating, given or derived, so counting RATED counts each listener once.
// :param {label: 'Artist'}
MATCH (item:$($label))
WHERE item.id IS NOT NULL AND item.personal IS NULL
RETURN collect(toString(item.id)) AS id,
       collect(toString(coalesce(item.name, item.id))) AS name,
       collect(COUNT { (item)<-[:RATED]-() }) AS listeners
