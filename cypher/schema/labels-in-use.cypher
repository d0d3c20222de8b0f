// Which of tunegraph's labels have any node.
CALL db.labels() YIELD label
WHERE label IN ['User', 'Track', 'Album', 'Artist', 'Genre', 'Tag']
RETURN label
ORDER BY label
