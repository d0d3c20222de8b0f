import os


def test_the_test_server_is_empty_and_not_the_users(database):
    with database.session() as session:
        assert session.run("MATCH (node) RETURN count(node)").single().value() == 0
    assert "NEO4J_URI" not in os.environ
