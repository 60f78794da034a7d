"""Snapshots share rows in the DuckDB file, and the diffs follow them."""

import random

import duckdb
import pytest

import sigmart
from sigmart_warehouse.publish import changes, transaction
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES
from sigmart_warehouse.schema.storage import internal_tables
from sigmart_warehouse.schema.tables import TABLES
from tests.support import rows, write_files, write_wheel

PARTS = [
    "def cut(depth={}, *, angle=None): ...",
    "class Saw:\n def __init__(self, teeth={}): ...\n def hum(self): ...\nclass Jig(Saw): ...",
    "def glue(**options):\n return options.pop('grip', {})",
    "LIMIT = {}",
    "import warnings\ndef old(n={}):\n warnings.warn('old is deprecated', DeprecationWarning)",
    "def fill(level=None):\n if level is None:\n  level = {}",
]


def random_release(folder, chance, library, version):
    """Releases drawn from a few parts share most of their rows, on different lines."""
    parts = chance.sample(PARTS, chance.randint(2, len(PARTS)))
    code = "\n".join(part.format(chance.randint(1, 2)) for part in parts)
    files = {f"{library}/__init__.py": "from ._tools import *", f"{library}/_tools.py": code}
    return write_wheel(folder, library, version, files)


def content(home):
    """Every documented row, and the size of each table behind them."""
    with duckdb.connect(home / "warehouse.duckdb", read_only=True) as connection:
        columns = "COLUMNS(lambda name: name <> 'loaded_at')"
        queries = [f"SELECT {columns} FROM {table.name}" for table in (*TABLES, *HISTORY_TABLES)]
        queries += [f"SELECT count(*) FROM internal.{name}" for name in internal_tables()]
        return [connection.sql(f"{query} ORDER BY ALL").fetchall() for query in queries]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_loading_and_removing_in_any_order_equals_a_fresh_load(tmp_path, home, seed):
    chance = random.Random(seed)
    keys = [(library, version) for library in ("kit", "box") for version in "123"]
    loaded = {}
    for step in range(4):
        chosen = chance.sample(keys, 4)
        new = {key: random_release(tmp_path / str(step), chance, *key) for key in chosen}
        sigmart.run(*new.values(), home=home)
        loaded |= new
        if step % 2:
            sigmart.remove(*(key := chance.choice(sorted(loaded))), home=home)
            del loaded[key]
    # A wheel with the same rows as the loaded one leaves that one in place.
    origins = [origin for (origin,) in rows(home, "SELECT origin FROM snapshots")]
    sigmart.run(*origins, home=tmp_path / "fresh")
    assert len(origins) == len(loaded)
    assert content(home) == content(tmp_path / "fresh")
    assert sigmart.verify(home=home).is_empty()


@pytest.fixture
def wheels(tmp_path):
    code = "from ._saw import cut as cut\nfrom ._saw import cut as slice\nimport os"
    return [
        write_wheel(
            tmp_path,
            "kit",
            str(version),
            {"kit/__init__.py": code, "kit/_saw.py": "from ._blade import cut"}
            | {"kit/_blade.py": f"def cut(depth={version // 2}): ..."},
        )
        for version in range(1, 5)
    ]


def test_finished_diffs_survive_and_the_rest_are_announced(wheels, home, cli, monkeypatch):
    compared = []

    def stop_at_the_second(connection, pairs):
        compared.append(pairs)
        if len(compared) == 2:
            raise KeyboardInterrupt
        changes.store_changes(connection, pairs)

    monkeypatch.setattr(transaction, "store_changes", stop_at_the_second)
    monkeypatch.setattr(transaction, "_WORK_PER_COPY", 0)
    monkeypatch.setattr(transaction, "_SECONDS_PER_PUBLICATION", 0)
    monkeypatch.setattr(changes, "_NAMES_AT_ONCE", 1)
    assert cli("run", *wheels).status == 130
    waiting = "SELECT version FROM releases WHERE NOT is_compared ORDER BY ordinal"
    assert rows(home, waiting) == [("3",), ("4",)]
    assert "incomplete" not in cli("sql", "param_defaults", "param=depth").err
    for query in ("library_stability", "SELECT count(*) FROM bi_changes"):
        assert "2 releases are not compared yet" in cli("sql", query).err

    assert cli("run", *wheels).status == 0
    assert (len(compared), rows(home, waiting)) == (4, [])
    assert "incomplete" not in cli("sql", "library_stability").err
    assert rows(home, "SELECT old, new FROM changes ORDER BY ALL") == [("0", "1"), ("1", "2")]

    # Eight rows of `api` have three signatures between them.
    assert rows(home, "SELECT count(*) FROM api") == [(8,)]
    assert rows(home, "SELECT count(param) FROM internal.signature_params") == [(3,)]
    reached = "SELECT DISTINCT definition, definition_kind FROM cross_refs WHERE name = 'slice'"
    assert rows(home, reached) == [("kit._blade.cut", "callable")]
    with pytest.raises(sigmart.SigmartError, match="kti is not loaded"):
        rows(home, "FROM param_defaults('depth', for_library := 'kti')")


@pytest.mark.parametrize("is_removed", [True, False])
def test_a_scan_that_is_removed_or_replaced_leaves_no_bytes(wheels, tmp_path, loaded, is_removed):
    secret = b"invented-key-41"
    project = write_files(tmp_path / "app", {"a.py": f"import kit\nkit.cut({secret.decode()!r})"})
    sigmart.run(wheels[1], home=loaded)

    def traces():
        files = [file for file in loaded.rglob("*") if file.is_file()]
        values = [
            duckdb.sql(f"SELECT value FROM '{file}'").fetchall()
            for file in loaded.glob("lake/snapshots/*/call_arguments.parquet")
        ]
        return any(secret in file.read_bytes() for file in files), secret.decode() in str(values)

    sigmart.usage(project, against=("kit", "2"), keep_strings=True, home=loaded)
    assert traces() == (True, True)
    if is_removed:
        sigmart.remove("kit", source="usage", home=loaded)
    else:
        sigmart.usage(project, against=("kit", "2"), home=loaded)
    assert traces() == (False, False)
    assert rows(loaded, "SELECT twice(answer) FROM mine") == [(84,)]
