// The settings that say where a server has Neo4j Browser, and what that does at login.
SHOW SETTINGS YIELD name, value
WHERE name =~ 'server\\.https?\\.(enabled|advertised_address)|browser\\.post_connect_cmd'
RETURN name, value
