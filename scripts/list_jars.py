"""Rewrite the list of Neo4j's jars, with their checksums, from Maven's own resolution.

Run `python scripts/list_jars.py` after changing a version in `graph/server/jars.py`. Needs `mvn`.
"""

import subprocess
import tempfile
from pathlib import Path

from tunegraph.graph.server import jars

DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
)
PROJECT = """<project><modelVersion>4.0.0</modelVersion>
<groupId>tunegraph</groupId><artifactId>server</artifactId><version>0</version>
<dependencies>{}</dependencies></project>"""


def describe(path: Path, repository: Path) -> str:
    """One line of the list, for a jar in a folder that is laid out as a Maven repository."""
    *group, artifact, version, _ = path.relative_to(repository).parts
    classifier = path.stem.removeprefix(f"{artifact}-{version}").removeprefix("-")
    coordinates = ":".join(filter(None, [".".join(group), artifact, version, classifier]))
    return f"{jars.sha256(path)} {path.stat().st_size} {coordinates}\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        repository = Path(folder, "jars")
        dependencies = "".join(DEPENDENCY.format(*root.split(":")) for root in jars.ROOTS)
        Path(folder, "pom.xml").write_text(PROJECT.format(dependencies))
        options = [
            "-DincludeScope=runtime",
            "-Dmdep.useRepositoryLayout=true",
            f"-DoutputDirectory={repository}",
        ]
        subprocess.run(
            ["mvn", "-B", "-q", "--strict-checksums", "dependency:copy-dependencies", *options],
            cwd=folder,
            check=True,
        )
        lines = [describe(path, repository) for path in sorted(repository.rglob("*.jar"))]
    jars.LIST.write_text("".join(lines))
    print(f"Wrote {len(lines)} jars to {jars.LIST}.")


if __name__ == "__main__":
    main()
