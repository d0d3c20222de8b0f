// End the transaction that was started with this token in its metadata.
// :param {token: 'none'}
SHOW TRANSACTIONS YIELD transactionId AS id, metaData
WHERE metaData.tunegraph = $token
TERMINATE TRANSACTIONS id YIELD message
RETURN message
