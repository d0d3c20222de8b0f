"""What surrounds the code: the package list and the compose file."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from tunegraph.graph.server.jars import NEO4J_VERSION

REPOSITORY = Path(__file__).parents[2]
SETUPTOOLS = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["tool"]["setuptools"]
PACKAGES = ("cypher", "graph", "recommender")


def source_files(package):
    paths = (REPOSITORY / package).rglob("*")
    return {path for path in paths if path.is_file() and "__pycache__" not in path.parts}


def test_every_subpackage_is_listed():
    """An unlisted one works in an editable install, and is missing from the wheel."""
    modules = [path for name in PACKAGES for path in source_files(name) if path.suffix == ".py"]
    found = {".".join(["tunegraph", *m.parent.relative_to(REPOSITORY).parts]) for m in modules}
    assert set(SETUPTOOLS["packages"]) == {"tunegraph", *found}


@pytest.mark.parametrize("package", PACKAGES)
def test_every_other_file_is_package_data(package):
    patterns = SETUPTOOLS["package-data"][f"tunegraph.{package}"]
    shipped = {path for pattern in patterns for path in (REPOSITORY / package).glob(pattern)}
    assert {path for path in source_files(package) if path.suffix != ".py"} <= shipped


def test_the_command_line_is_the_only_module_at_the_root():
    """Any other would ship as well."""
    assert [path.name for path in REPOSITORY.glob("*.py")] == ["cli.py"]


@pytest.fixture(scope="module")
def compose_config():
    for command in (["docker", "compose"], ["docker-compose"]):
        probe = [*command, "version"]
        if shutil.which(command[0]) and subprocess.run(probe, capture_output=True).returncode == 0:
            break
    else:
        pytest.skip("neither `docker compose` nor `docker-compose` is installed")

    def run(**variables):
        return subprocess.run(
            [*command, "--env-file", os.devnull, "config"],
            cwd=REPOSITORY,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )

    return run


def test_compose_has_no_default_password(compose_config):
    result = compose_config()
    assert result.returncode != 0
    assert "Set NEO4J_PASSWORD" in result.stderr


def test_compose_binds_to_loopback_and_reports_no_usage(compose_config):
    result = compose_config(NEO4J_PASSWORD="chosen-by-the-user")
    assert result.returncode == 0, result.stderr
    services = yaml.safe_load(result.stdout)["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert ports
    assert [port for port in ports if "127.0.0.1" not in str(port)] == []
    service = services["neo4j"]
    assert service["image"] == f"neo4j:{NEO4J_VERSION}-community"
    assert service["environment"]["NEO4J_AUTH"] == "neo4j/chosen-by-the-user"
    assert service["environment"]["NEO4J_dbms_usage__report_enabled"] == "false"
    assert service["environment"]["NEO4J_client_allow__telemetry"] == "false"
