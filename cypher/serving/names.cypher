// The names of those items that still exist, and of their artists.
// :param {items: ['51', '52'], label: 'Artist'}
UNWIND $items AS itemId
MATCH (item:$($label) {id: itemId})
RETURN item.id AS id,
       coalesce(item.name, item.id) AS name,
       coalesce(
         head([(item)-[:BY]->(artist) | artist.name]),
         head([(item)-[:ON_ALBUM]->()-[:BY]->(artist) | artist.name])
       ) AS artist
