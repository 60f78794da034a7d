"""The warehouse as a database that is attached to another, as in dbt."""

import json
import os
import re
import subprocess
import sys

import duckdb
import pytest
import yaml

from sigmart_warehouse.schema.declarations import quote_name
from sigmart_warehouse.schema.sql_catalog import in_folder
from tests.support import ROOT, rows, write_files


def test_every_source_and_analysis_works_under_another_name(sample_home, cli):
    [source] = yaml.safe_load(cli("export", "all", "--format", "dbt").out)["sources"]
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{sample_home}/warehouse.duckdb' AS \"our apis\" (READ_ONLY)")
        connection.execute("CREATE TABLE changes (x INT); CREATE TABLE names (x INT)")
        for table in source["tables"]:
            found = connection.sql(f'FROM "our apis".main.{quote_name(table["name"])}').columns
            assert {column["name"] for column in table["columns"]} <= set(found)
            assert table["description"]
        connection.execute("SET search_path = '\"our apis\".main'")
        for file in in_folder("analyses"):
            if file.arguments is not None and not file.required_arguments:
                assert connection.sql(f"FROM {file.name}()").columns
        query = "FROM param_defaults('tol')"
        assert connection.sql(query).fetchall() == rows(sample_home, query) != []
    assert "cover the whole warehouse" in cli("export", "sklearn", "-o", "sources.yml").err


@pytest.mark.slow
def test_the_guides_project_builds_and_its_tests_pass(tmp_path, sample_home, cli):
    guide = (ROOT / "docs/guides/dbt.md").read_text()
    profile, tolerances, history = re.findall(r"```(?:yaml|sql)\n(.*?)```", guide, re.DOTALL)
    project = {
        "dbt_project.yml": "{name: study, profile: study, vars: {sigmart_database: apis}}",
        "profiles.yml": profile.replace("sigmart-data", str(sample_home)).replace(
            ": sigmart", ": apis"
        ),
        "models/tolerances.sql": "{{ config(materialized='table') }}" + tolerances,
        "models/history.sql": history,
    }
    write_files(tmp_path, project)
    assert cli("export", "all", "-o", "models/sources.yml").status == 0
    # dbt needs an environment of its own. Later releases have no wheels for some platforms.
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, "dbt-env"], check=True)
    packages = ["dbt-core==1.10.*", "dbt-duckdb", f"duckdb=={duckdb.__version__}"]
    subprocess.run([*uv, "pip", "install", "--python", "dbt-env", *packages], check=True)
    offline = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    subprocess.run(["dbt-env/bin/dbt", "build", "--warn-error"], env=offline, check=True)

    results = json.loads((tmp_path / "target/run_results.json").read_text())["results"]
    passed = {result["unique_id"].split(".")[2] for result in results if result["status"] == "pass"}
    assert {"sigmart_params_has_unique_keys", "sigmart_defaults_refers_to_params"} <= passed
    with duckdb.connect("study.duckdb") as study:
        assert study.sql("SELECT param, new FROM history").fetchall() == [("n_init", "'auto'")]
        assert study.sql("FROM tolerances").fetchall()
