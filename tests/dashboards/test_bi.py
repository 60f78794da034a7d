"""The views and the bundle. `scripts/check_superset.py` tries the bundle in a real Superset."""

import json
import re
import shutil
import zipfile
from datetime import datetime

import pytest
import sqlalchemy

from sigmart import superset
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.schema.sql_catalog import in_folder
from tests.support import ROOT, rows


@pytest.fixture(scope="module")
def bundle(kit_home, tmp_path_factory):
    with zipfile.ZipFile(superset(tmp_path_factory.mktemp("bi") / "b.zip", home=kit_home)) as files:
        return {name: json.loads(files.read(name)) for name in files.namelist()}


def of_kind(bundle, kind):
    return [content for name, content in bundle.items() if name.split("/")[1] == kind]


@pytest.fixture(scope="module")
def engine(bundle):
    """Connected as the bundle tells Superset to."""
    [database] = of_kind(bundle, "databases")
    engine = sqlalchemy.create_engine(
        database["sqlalchemy_uri"], **database["extra"]["engine_params"]
    )
    yield engine
    engine.dispose()


@pytest.mark.parametrize("view", [file.name for file in in_folder("bi")])
def test_a_bi_view_is_flat_and_commented(engine, view):
    columns = sqlalchemy.inspect(engine).get_columns(view)
    assert columns
    for column in columns:
        assert column["comment"], column["name"]
        assert column["type"].python_type in (str, int, float, bool, datetime), column["name"]


def test_the_views_count_as_the_analyses_do(kit_home):
    current = "WHERE standing = 'current'"
    assert sorted(
        rows(
            kit_home,
            f"SELECT library, default_label, count(*) FROM bi_params {current} AND param = 'tol' "
            "GROUP BY ALL",
        )
    ) == sorted(
        rows(
            kit_home, "SELECT library, coalesce(value, state), callables FROM param_defaults('tol')"
        )
    )
    assert sorted(
        rows(kit_home, f"SELECT library, params, count(*) FROM bi_callables {current} GROUP BY ALL")
    ) == sorted(rows(kit_home, "SELECT library, params, callables FROM signature_lengths()"))


def test_every_charts_query_runs(bundle, engine):
    datasets = {dataset["uuid"]: dataset for dataset in of_kind(bundle, "datasets")}
    charts = of_kind(bundle, "charts")
    [dashboard] = of_kind(bundle, "dashboards")
    placed = [node for key, node in dashboard["position"].items() if key.startswith("CHART")]
    assert {node["meta"]["uuid"] for node in placed} == {chart["uuid"] for chart in charts}
    with engine.connect() as connection:
        for chart in charts:
            dataset, params = datasets[chart["dataset_uuid"]], chart["params"]
            metrics = {metric["metric_name"]: metric["expression"] for metric in dataset["metrics"]}
            groups = params.get("groupby", [])  # a heat map has just one
            columns = [groups] if isinstance(groups, str) else [*groups]
            columns += filter(None, [params.get("x_axis")])
            columns += [metrics[name] for name in params.get("metrics", [params.get("metric")])]
            where = params.get("adhoc_filters", [{}])[0].get("sqlExpression", "true")
            table = dataset["table_name"]
            query = f"SELECT {', '.join(columns)} FROM {table} WHERE {where} GROUP BY ALL"
            assert connection.exec_driver_sql(query).all()


def test_the_bundle_can_name_the_file_as_a_container_sees_it(kit_home, tmp_path):
    path = superset(tmp_path / "b.zip", database_path="/data/warehouse.duckdb", home=kit_home)
    with zipfile.ZipFile(path) as files:
        assert b'"duckdb:////data/warehouse.duckdb"' in files.read("sigmart/databases/sigmart.yaml")
    with pytest.raises(SigmartError, match="absolute path"):
        superset(path, database_path="warehouse.duckdb", home=kit_home)


def test_the_python_in_the_manual_runs(kit_home, tmp_path):
    shutil.copytree(kit_home, tmp_path / "sigmart-data")
    made = {}
    for code in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/guides/bi.md").read_text(), re.DOTALL
    ):
        exec(code, made)
    made["engine"].dispose()
    assert made["columns"][0]["comment"]
    assert [(made["api"].height,)] == rows(kit_home, "SELECT count(*) FROM api")
