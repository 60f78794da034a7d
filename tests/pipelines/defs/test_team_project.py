"""The example of docs/guides/dagster.md, under a real daemon and the multiprocess executor."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest

import sigmart
from tests.support import ROOT, rows, wait_for, write_catalog

EXAMPLE = (ROOT / "docs/guides/dagster.md").read_text().split("```python\n")[1].split("```")[0]


@pytest.mark.slow
def test_dagsters_own_command_loads_on_a_new_instance(tmp_path):
    serial = "defs = dg.Definitions.merge(defs, dg.Definitions(executor=dg.in_process_executor))"
    (tmp_path / "team.py").write_text(EXAMPLE + serial)
    (tmp_path / "sigmart.toml").write_text('inputs = ["kit.json"]')
    write_catalog(tmp_path / "kit.json", {"kit.saw": {"teeth": "8"}})
    (tmp_path / "dagster.yaml").write_text("telemetry: {enabled: false}")
    command = [sys.executable, "-m", "dagster", "asset", "materialize", "-f", "team.py"]
    environment = os.environ | {"DAGSTER_HOME": str(tmp_path)}
    subprocess.run([*command, "--select", "*"], env=environment, check=True)
    assert "8,1" in (tmp_path / "commonest_defaults.csv").read_text()


@pytest.mark.slow
def test_a_downstream_asset_runs_for_a_new_dump_and_not_for_an_idle_tick(tmp_path):
    faster = EXAMPLE.replace('"automation",', '"automation", minimum_interval_seconds=2,')
    (tmp_path / "team.py").write_text(faster)
    settings = 'inputs = ["./*.json"]\nsensor = { interval_seconds = 2, settle_seconds = 0 }'
    (tmp_path / "sigmart.toml").write_text(settings)
    (folder := tmp_path / "instance").mkdir()
    (folder / "dagster.yaml").write_text("telemetry: {enabled: false}")
    dumps = [write_catalog(tmp_path / "kit.json", {"kit.saw": {"teeth": "8"}})]
    result = tmp_path / "commonest_defaults.csv"

    with dg.DagsterInstance.from_config(str(folder)) as instance:

        def skipped_ticks():
            states = instance.all_instigator_state()
            [state] = [state for state in states if state.instigator_name == "sigmart_sensor"]
            ticks = instance.get_ticks(state.instigator_origin_id, state.selector_id)
            return sum(tick.skip_reason == "Nothing is new." for tick in ticks)

        command = [Path(sys.executable).with_name("dagster-daemon"), "run", "-f", "team.py"]
        environment = os.environ | {"DAGSTER_HOME": str(folder)}
        daemon = subprocess.Popen(command, env=environment, start_new_session=True)
        try:
            wait_for(lambda: result.exists() and "8,1" in result.read_text(), seconds=300)
            dumps.append(write_catalog(tmp_path / "ink.json", {"ink.blot": {"size": "8"}}))
            wait_for(lambda: "8,2" in result.read_text(), seconds=300)
            wait_for(lambda: all(run.is_success for run in instance.get_runs()))
            idle = skipped_ticks()
            wait_for(lambda: skipped_ticks() >= idle + 3)
        finally:
            daemon.terminate()
            try:
                daemon.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(daemon.pid, signal.SIGKILL)
        runs = instance.get_runs()[::-1]
        keys = [run.tags.get("dagster/partition") for run in runs]
        assert keys == ["./kit.json", None, "./ink.json", None]
        events = instance.all_logs(runs[0].run_id, of_type=dg.DagsterEventType.STEP_START)
        assert len({event.dagster_event.pid for event in events}) == len(events) > 1

    sigmart.run(*dumps, home=tmp_path / "by_cli")
    query = "FROM api ORDER BY ALL"
    assert rows(tmp_path / "sigmart-data", query) == rows(tmp_path / "by_cli", query)
