import json
import urllib.request

import dagster as dg
import pytest

import sigmart
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.catch_up import catch_up
from sigmart_pipelines.defs.instance import create_instance
from sigmart_pipelines.defs.naming import Names
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import InputSpec
from sigmart_warehouse.schema.tables import LAKE_TABLES
from tests.support import rows, server, wait_for, write_catalog, write_wheel

NAMES = Names()
PARTITIONS = partitions.partitions_name(NAMES)


def latest(instance, key):
    return instance.get_latest_materialization_event(key).asset_materialization


def version(instance, table):
    return latest(instance, NAMES.asset(table)).tags["dagster/data_version"]


def materialized(result):
    return {event.asset_key.path[-1] for event in result.get_asset_materialization_events()}


def test_each_table_has_two_assets_with_its_schema_and_lineage():
    specs = {spec.key: spec for spec in sigmart.dagster_definitions().resolve_all_asset_specs()}
    for table in LAKE_TABLES:
        published, files = specs[NAMES.asset(table.name)], specs[NAMES.lake_table(table.name)]
        assert [dep.asset_key for dep in published.deps] == [files.key]
        for spec in (published, files):
            columns = spec.metadata["dagster/column_schema"].columns
            assert [column.name for column in columns] == table.column_names
            assert spec.code_version
    api_parents = {dep.asset_key.path[-1] for dep in specs[NAMES.asset("api")].deps}
    assert api_parents >= {"names", "callables", "params", "defaults"}


def test_two_homes_merge_into_a_project_without_collisions(tmp_path):
    theirs = dg.Definitions(
        assets=[dg.asset(name=name)(lambda: None) for name in ("warehouse", "report", "ingest")],
        executor=dg.multiprocess_executor,
    )
    first = sigmart.dagster_definitions(home=tmp_path / "a")
    second = sigmart.dagster_definitions(home=tmp_path / "b", key_prefix=["team", "apis"])
    dg.Definitions.validate_loadable(dg.Definitions.merge(theirs, first, second))
    assert {tuple(key.path[:2]) for key in second.resolve_all_asset_keys()} == {("team", "apis")}
    with pytest.raises(sigmart.SigmartError, match="letters, digits"):
        sigmart.dagster_definitions(key_prefix="my apis")


@pytest.mark.slow
def test_partitions_drive_the_work_and_versions_follow_the_rows(tmp_path, home):
    write_catalog(tmp_path / "kit.json", {"kit.saw": {"a": "1", "b": None}})
    ink = write_catalog(tmp_path / "ink.json", {"ink.blot": {}})
    (tmp_path / "sigmart.toml").write_text('inputs = [{path="kit.json", version="1"}, "ink.json"]')
    job = sigmart.dagster_definitions(home).resolve_job_def("sigmart_refresh")
    instance = dg.DagsterInstance.ephemeral()
    first = job.execute_in_process({}, instance=instance)
    assert latest(instance, NAMES.asset("params")).metadata["dagster/row_count"].value == 2
    before = {table: version(instance, table) for table in ("defaults", "callables")}
    catch_up(instance, NAMES, Home(home), Settings.find(Home(home)))
    keys = ["sigmart.toml", "./kit.json (1)", "./ink.json"]
    assert instance.get_dynamic_partitions(PARTITIONS) == keys
    assert materialized(job.execute_in_process(instance=instance, partition_key=keys[0])) == set()

    again = job.execute_in_process(instance=instance, partition_key=keys[1])
    messages = [entry.user_message for entry in instance.all_logs(again.run_id)]
    assert [text for text in messages if text.startswith("Reading")] == ["Reading kit.json"]
    assert {table: version(instance, table) for table in before} == before
    for result in (first, again):
        checks = result.get_asset_check_evaluations()
        assert all(check.passed for check in checks)
        of_params = [check for check in checks if check.asset_key == NAMES.asset("params")]
        assert [check.metadata["rows_examined"].value for check in of_params] == [2, 2, 2]

    write_catalog(ink, {"ink.wipe": {}})
    assert "report" in materialized(job.execute_in_process({}, instance=instance))
    assert version(instance, "defaults") == before["defaults"]
    assert version(instance, "callables") != before["callables"]


@pytest.mark.slow
def test_an_idle_run_skips_only_the_assets_that_are_up_to_date(loaded):
    def run(**parents):
        theirs = [dg.asset(name=name, deps=deps)(lambda: None) for name, deps in parents.items()]
        job = dg.define_asset_job("nightly", dg.AssetSelection.assets(*theirs).upstream())
        merged = dg.Definitions.merge(ours, dg.Definitions(assets=theirs, jobs=[job]))
        result = merged.resolve_job_def("nightly").execute_in_process(instance=instance)
        return materialized(result)

    ours, instance = sigmart.dagster_definitions(loaded), dg.DagsterInstance.ephemeral()
    defaults = NAMES.asset("defaults")
    assert [run(top=[defaults]), run(top=[defaults])] == [{"defaults", "top"}, set()]
    assert "chart" in run(top=[defaults], chart=["top"])
    assert run(top=[defaults], chart=["top"]) == set()
    for _ in range(2):
        assert "top" in run(top=[defaults, "sales"], sales=[])


@pytest.mark.slow
def test_a_job_without_the_history_assets_still_compares_releases(tmp_path, home):
    for version in ("1", "2"):
        write_wheel(tmp_path / "wheels", "kit", version, {"kit.py": f"def saw(n={version}): ..."})
    (tmp_path / "sigmart.toml").write_text('inputs = ["wheels"]')
    job = dg.define_asset_job(
        "nightly", dg.AssetSelection.assets(NAMES.asset("defaults")).upstream()
    )
    ours = sigmart.dagster_definitions(home, config=tmp_path / "sigmart.toml")
    merged = dg.Definitions.merge(ours, dg.Definitions(jobs=[job]))
    merged.resolve_job_def("nightly").execute_in_process()
    assert rows(home, "SELECT old, new FROM changes") == [("1", "2")]


def test_a_command_records_its_input_and_old_runs_are_deleted(loaded, cli, pen, monkeypatch):
    monkeypatch.setattr("sigmart_pipelines.defs.instance.KEPT_RUNS", 1)
    with create_instance(Home(loaded)) as instance:
        assert cli("run", write_catalog(pen.with_name("awl.json"), {"awl.poke": {}})).status == 0
        [old] = instance.get_runs()
        assert cli("run", pen).status == 0
        [run] = instance.get_runs()
        assert run.tags["dagster/partition"] == "./pen.json"
        assert list(loaded.rglob(f"*{old.run_id}*")) == []
        check = dg.AssetCheckKey(NAMES.asset("params"), "unique_keys")
        assert len(instance.event_log_storage.get_asset_check_execution_history(check, 9)) == 1


def test_an_instance_catches_up_with_what_happened_without_it(loaded):
    instance = dg.DagsterInstance.ephemeral()
    catch_up(instance, NAMES, Home(loaded), Settings())
    assert len(instance.get_dynamic_partitions(PARTITIONS)) == 3
    event = instance.get_latest_materialization_event(NAMES.asset("defaults"))
    catch_up(instance, NAMES, Home(loaded), Settings())
    assert instance.get_latest_materialization_event(NAMES.asset("defaults")) == event

    sigmart.remove("ink", home=loaded)
    catch_up(instance, NAMES, Home(loaded), Settings())
    assert len(instance.get_dynamic_partitions(PARTITIONS)) == 2
    assert latest(instance, NAMES.asset("defaults")).metadata["dagster/row_count"].value == 1


def test_keys_are_readable_and_stay_apart(home):
    def key(location):
        return partitions.partition_key(Home(home), InputSpec(location))

    assert key("pandas>=2.0") == "pandas>=2.0"
    assert key("pandas>=2,<3").startswith("pandas>=2 <3 ~")
    assert key("/data/a,b") != key("/data/a|b")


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
        assert {"path": ["sigmart", "warehouse"]} in [node["assetKey"] for node in nodes]
        elsewhere = urllib.request.Request(address, headers={"Host": "apis.example.com"})
        with pytest.raises(OSError, match="403"):
            urllib.request.urlopen(elsewhere)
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
