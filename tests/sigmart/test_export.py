import csv
import io
import json

import polars as pl
import pytest

import sigmart
from sigmart import export
from tests.support import rows, write_files, write_mypy_module

KIT = """
class Saw:
    def __init__(self, teeth, *blades, depth=-1, label="=A1", **more): ...
    def stop(self): ...
    @property
    def size(self): ...
"""
STUB = """
from typing import overload
@overload
def bore(width: int = ...): ...
@overload
def bore(bit: str): ...
"""


@pytest.fixture(scope="module")
def kit_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    write_files(folder, {"kit/__init__.py": KIT, "kit/drill.pyi": STUB})
    write_mypy_module(folder / "cache", "kit", {"glue": ["left", "right"]})
    sigmart.run(folder / "kit", folder / "cache", version="1.0", home=folder / "home")
    return folder / "home"


def test_a_catalog_has_the_main_shape_and_loads_again(cli, kit_home, home, tmp_path):
    records = cli("export", "kit", home=kit_home).json()
    saw = {"teeth": None, "*blades": None, "depth": "-1", "label": "'=A1'", "**more": None}
    assert {"full_name": "kit.Saw", "name": "Saw", "params": saw} in records
    assert {"full_name": "kit.Saw.stop", "name": "stop", "params": {}} in records
    overloads = [record["params"] for record in records if record["name"] == "bore"]
    assert overloads == [{"width": "..."}, {"bit": None}]
    assert "size" not in [record["name"] for record in records]

    sigmart.run(export("kit", "1.0.0", output=tmp_path / "kit.json", home=kit_home), home=home)
    query = """SELECT public_name, overload, param, has_default, value FROM api
        WHERE source <> 'mypy' AND public_name IN ('kit.Saw', 'kit.drill.bore') ORDER BY ALL"""
    assert rows(home, query) == rows(kit_home, query)


def test_a_snapshot_without_values_gives_names_only(cli, kit_home):
    outcome = cli("export", "kit", "--source", "mypy", home=kit_home)
    assert json.loads(outcome.out) == [
        {"full_name": "kit.glue", "name": "glue", "params": ["left", "right"]}
    ]
    assert "kit 1.0 (mypy)" in outcome.err


def test_a_table_goes_to_parquet_or_csv(cli, kit_home, tmp_path):
    assert cli("export", "kit", "-o", "out/api.parquet", home=kit_home).status == 0
    api = sigmart.sql("FROM api WHERE source = 'source'", home=kit_home)
    key = ["public_name", "overload", "position"]
    assert pl.read_parquet(tmp_path / "out/api.parquet").equals(api.sort(key))
    text = cli("export", "kit", "--table", "defaults", home=kit_home).out
    params = {row["param"] for row in csv.DictReader(io.StringIO(text))}
    assert params == {"depth", "label", "width"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kit", "2.0"], "kit 2.0: is not loaded. There are: kit 1.0"),
        (["kit", "--table", "api; --"], "not a table"),
        (["kit", "--format", "xml"], "not an export format"),
        (["kit", "-o", "."], "cannot be written"),
    ],
)
def test_mistakes_are_explained(cli, kit_home, arguments, message):
    outcome = cli("export", *arguments, home=kit_home)
    assert (outcome.status, message in outcome.err) == (2, True)


def test_names_alone_tell_no_shares_and_a_lost_name_stays_lost(home, tmp_path):
    records = [{"full_name": "kit.glue", "params": ["arg0", "right"]}]
    (tmp_path / "kit.json").write_text(json.dumps(records))
    sigmart.run(tmp_path / "kit.json", home=home)
    params = rows(home, "SELECT param, kind FROM api ORDER BY position")
    assert params == [(None, "positional_only"), ("right", None)]
    shares = rows(home, "SELECT params, share_required, share_optional FROM default_shares()")
    assert shares == [(1, None, None)]
    assert rows(home, "SELECT share_optional FROM internal.warehouse_totals()") == [(None,)]
    assert json.loads(export("kit", output="again.json", home=home).read_text())[0]["params"] == [
        "arg0",
        "right",
    ]


def test_without_versions_the_snapshot_that_statistics_count_is_exported(cli, torch_home):
    assert len(cli("export", "torch", home=torch_home).json()) > 1000
    assert "icefall" in cli("export", "torch", "--source", "mypy", home=torch_home).err
