"""Makes tests/operations/homes/format-N.tar.gz, a small home in the current storage format.

Run it before a format's first release, and never for that format again: the tests open each of
these homes, to prove that what a released sigmart wrote can still be upgraded.
"""

import json
import os
import shutil
import tarfile
from pathlib import Path

import duckdb

import sigmart
from sigmart import remove
from sigmart_warehouse.lake.migrations import format_version

HOMES = Path(__file__).resolve().parents[1] / "tests" / "operations" / "homes"
# A home records where its inputs were, so they are put where the path says nothing of the machine.
WORK = Path("/tmp/sigmart-fixture")

PACKAGE = """
LIMIT = 40

class Pen:
    def __init__(self, width: int = LIMIT): ...

def blot(size=1.5, *, color="blue"): ...
"""


def catalog(name: str, default: int) -> Path:
    path = WORK / f"{name}-{default}.json"
    record = {"full_name": f"{name}.saw", "name": "saw", "params": {"teeth": str(default)}}
    path.write_text(json.dumps([record]))
    return path


def fill(home: Path) -> None:
    """Something of everything that a manifest or the DuckDB file can hold."""
    for default in (7, 8):  # the first is superseded
        sigmart.run(catalog("kit", default).rename(WORK / "kit.json"), version="1.0", home=home)
    sigmart.run(catalog("kit", 9), version="2.0", released="2024-05-01", home=home)
    (WORK / "sql").mkdir()
    (WORK / "sql" / "teeth.sql").write_text("SELECT value FROM api WHERE param = 'teeth'")
    (WORK / "sigmart.toml").write_text('sql = "sql"')
    (WORK / "ink").mkdir()
    (WORK / "ink" / "__init__.py").write_text(PACKAGE)
    (WORK / "bad.json").write_text("[{")
    sigmart.run(WORK / "ink", catalog("gone", 1), WORK / "bad.json", home=home)
    with duckdb.connect(home / "warehouse.duckdb") as connection:
        connection.execute("CREATE TABLE mine AS SELECT 42 AS answer")
    remove("gone", home=home)


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    WORK.mkdir()
    try:
        os.chdir(WORK)
        fill(WORK / "home")
        HOMES.mkdir(exist_ok=True)
        with tarfile.open(HOMES / f"format-{format_version()}.tar.gz", "w:gz") as archive:
            archive.add("home", filter=anonymous)
    finally:
        shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
