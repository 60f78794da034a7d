import duckdb
import polars as pl
import pytest

import sigmart
from sigmart_warehouse.schema.tables import TABLES
from tests.support import rows, write_catalog


def test_one_glob_per_table_gives_exactly_the_current_rows(tmp_path, loaded, cli):
    sigmart.export("all", output="out", format="dataset", home=loaded)
    replacement = write_catalog(tmp_path / "kit.json", {"kit.saw": {"teeth": "9"}})
    sigmart.remove("kit", home=loaded)
    sigmart.run(replacement, version="1.0", home=loaded)
    assert cli("export", "all", "--format", "dataset", "-o", "out").status == 0
    for table in TABLES:
        columns = ", ".join(f'"{name}"' for name in table.column_names)
        exported = duckdb.sql(f"SELECT {columns} FROM 'out/{table.name}/**/*.parquet' ORDER BY ALL")
        assert exported.fetchall() == rows(loaded, f"FROM {table.name} ORDER BY ALL")
    defaults = pl.read_parquet("out/defaults", hive_partitioning=True).sort("library")
    assert defaults.select("library", "version", "value").rows() == [
        ("ink", "1.0", "2"),
        ("kit", "1.0", "9"),
    ]


def test_a_dataset_can_be_narrowed_and_overwrites_nothing_else(tmp_path, loaded):
    folder = sigmart.export("kit", output="out", format="dataset", table="api", home=loaded)
    assert [str(path.relative_to(folder)) for path in folder.glob("*/*")] == ["api/library=kit"]
    with pytest.raises(sigmart.SigmartError, match="is not loaded"):
        sigmart.export("kti", output="out", format="dataset", home=loaded)
    with pytest.raises(sigmart.SigmartError, match="not an earlier export"):
        sigmart.export("all", output=folder / "api", format="dataset", home=loaded)
