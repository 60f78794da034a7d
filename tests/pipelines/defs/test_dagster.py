import json
import urllib.request

import dagster as dg
import pytest

import sigmart
from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.assets import ASSETS
from sigmart_pipelines.defs.resources import writer_resource
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_warehouse.core.home import Home
from tests.support import rows, server, wait_for, write_catalog


def materialize(home, instance, inputs=(), **options):
    writer = WarehouseWriter(Home(home), Settings(inputs=inputs))
    resources = {"writer": writer_resource(Home(home), lambda: writer)}
    return dg.materialize(ASSETS, resources=resources, instance=instance, **options)


def test_snapshots_are_partitions_with_row_counts(tmp_path, home):
    catalog = write_catalog(tmp_path / "a.json", {"kit.saw": {"a": "1", "b": None}})
    instance = dg.DagsterInstance.ephemeral()
    result = materialize(home, instance, (input_spec(str(catalog), version="1.0"),))
    assert instance.get_dynamic_partitions(partitions.PARTITIONS_NAME) == ["kit-1.0-catalog"]
    events = result.asset_materializations_for_node("ingest")
    [written] = [
        event for event in events if event.partition and event.asset_key == partitions.LAKE
    ]
    assert written.metadata["params"].value == 2
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True] * 4

    write_catalog(catalog, {"kit.saw": {"c": "3"}})
    materialize(home, instance, partition_key="kit-1.0-catalog")
    assert rows(home, "SELECT version, param FROM api") == [("1.0", "c")]


def graphql(address, query):
    body = json.dumps({"query": query}).encode()
    request = urllib.request.Request(
        f"{address}/graphql", body, {"Content-Type": "application/json"}
    )
    return json.load(urllib.request.urlopen(request))["data"]


@pytest.mark.slow
def test_a_run_launched_in_the_ui_gives_the_same_rows(tmp_path, home):
    catalog = write_catalog(tmp_path / "a.json", {"kit.saw": {"a": "1"}})
    (tmp_path / "sigmart.toml").write_text('inputs = ["a.json"]')
    with server(home, "serve", cwd=tmp_path) as address:
        nodes = wait_for(
            lambda: graphql(address, "{ assetNodes { assetKey { path } } }")["assetNodes"]
        )
        assert {"parquet_lake", "warehouse"} <= {node["assetKey"]["path"][0] for node in nodes}
        selector = (
            'repositoryLocationName: "sigmart.definitions", repositoryName: "__repository__", '
            'jobName: "sigmart_refresh"'
        )
        launch = "launchRun(executionParams: {selector: {" + selector + "}}) { __typename }"
        graphql(address, "mutation {" + launch + "}")
        query = "{ runsOrError { ... on Runs { results { status } } } }"
        wait_for(lambda: {"status": "SUCCESS"} in graphql(address, query)["runsOrError"]["results"])
    sigmart.run(catalog, home=tmp_path / "by_cli")
    assert rows(home, "FROM api") == rows(tmp_path / "by_cli", "FROM api")
    assert "enabled: false" in (home / "dagster" / "dagster.yaml").read_text()
