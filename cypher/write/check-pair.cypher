// What would keep an edge from this user to this item out of the data set.
// :param {user: '2', label: 'Artist', item: '51'}
MATCH (me:User {id: $user})
MATCH (item:$($label) {id: $item})
RETURN item.derived IS NOT NULL AS standIn,
       item.personal IS NOT NULL AND me.personal IS NULL AS outsideDataSet
