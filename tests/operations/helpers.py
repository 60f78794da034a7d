import io
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import dagster as dg

from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.pipeline import build_pipeline
from sigmart_pipelines.defs.resources import SigmartResource
from sigmart_pipelines.defs.writer import open_writer
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.repair.verify import verify_home
from tests.support import rows

OLD = [("ink", "size", "2"), ("kit", "teeth", "8")]
NEW = [*OLD, ("pen", "width", "3")]


def defaults(home):
    return rows(home, "SELECT library, param, value FROM api ORDER BY ALL")


def assert_sound(home, expected):
    """It has these rows and the user's table, `verify` finds no error, and nothing is left over."""
    assert defaults(home) == expected
    assert rows(home, "FROM mine") == [(42,)]
    assert [problem for problem in verify_home(Home(home)) if "set-aside" not in problem.file] == []
    assert list(home.rglob(".tmp-*")) == []


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wheel(name, version, code):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(f"{name}/__init__.py", code)
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        archive.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
        archive.writestr(f"{name}-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    return buffer.getvalue()


@contextmanager
def other_program(home, statement, read_only=False):
    """A process that runs the statement, and then holds the file until the block ends."""
    code = (
        "import duckdb, sys\n"
        f"connection = duckdb.connect(sys.argv[1], read_only={read_only})\n"
        "connection.execute(sys.argv[2]).fetchall(); print(flush=True); sys.stdin.read()\n"
        "print(connection.sql('SELECT count(*) FROM snapshots').fetchall()); connection.close()"
    )
    command = [sys.executable, "-c", code, home / "warehouse.duckdb", statement]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


def materialize(home, settings, **options):
    """Run the pipeline's assets as a Dagster deployment would, with these settings."""
    pipeline = build_pipeline(Names(), SigmartResource(home=str(home)))
    with open_writer(Home(home), settings):
        return dg.materialize(pipeline.assets, resources=pipeline.resources, **options)
