import duckdb
import polars as pl
import pytest

import sigmart
from sigmart_warehouse.analysis.export import EXPORTED_TABLES
from tests.support import rows, write_catalog


def test_one_glob_per_table_gives_exactly_the_current_rows(tmp_path, loaded, cli):
    sigmart.export("all", output="out", format="dataset", home=loaded)
    replacement = write_catalog(tmp_path / "kit.json", {"kit.saw": {"teeth": "9"}})
    sigmart.remove("kit", home=loaded)
    sigmart.run(replacement, version="1.0", home=loaded)
    newer = write_catalog(tmp_path / "kit-2.json", {"kit.saw": {"teeth": "10"}})
    (tmp_path / "broken.json").write_text("[")  # its diagnostic has no library
    cli("run", newer, "broken.json", "--version", "2.0")
    assert cli("export", "all", "--format", "dataset", "-o", "out").status == 0
    for table in EXPORTED_TABLES:
        columns = ", ".join(f'"{name}"' for name in table.column_names)
        exported = duckdb.sql(f"SELECT {columns} FROM 'out/{table.name}/**/*.parquet' ORDER BY ALL")
        assert exported.fetchall() == rows(loaded, f"FROM {table.name} ORDER BY ALL")
        frame = pl.scan_parquet(f"out/{table.name}").collect().select(table.column_names)
        assert frame.schema == table.polars_schema()
        assert sorted(frame.rows(), key=str) == sorted(rows(loaded, f"FROM {table.name}"), key=str)
    for table, column, expected in [
        ("changes", "new", ["10"]),
        ("releases", "version", ["1.0", "2.0"]),
    ]:
        sigmart.export("kit", output="kit", format="dataset", table=table, home=loaded)
        assert sorted(pl.read_parquet(f"kit/{table}")[column]) == expected
    defaults = pl.read_parquet("out/defaults", hive_partitioning=True).sort("library", "version")
    assert defaults.select("library", "version", "value").rows() == [
        ("ink", "1.0", "2"),
        ("kit", "1.0", "9"),
        ("kit", "2.0", "10"),
    ]


def test_a_dataset_can_be_narrowed_and_overwrites_nothing_else(tmp_path, loaded):
    folder = sigmart.export("kit", output="out", format="dataset", table="api", home=loaded)
    assert [str(path.relative_to(folder)) for path in folder.glob("*/*")] == ["api/library=kit"]
    with pytest.raises(sigmart.SigmartError, match="is not loaded"):
        sigmart.export("kti", output="out", format="dataset", home=loaded)
    with pytest.raises(sigmart.SigmartError, match="not an earlier export"):
        sigmart.export("all", output=folder / "api", format="dataset", home=loaded)
