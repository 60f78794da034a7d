import os
import time

import dagster as dg
import pytest

from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import automation
from sigmart_pipelines.defs.assets.ingest import ingest_config
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import SigmartResource
from sigmart_pipelines.defs.ticks import LONGEST_SETTLING_SECONDS, Watcher, scheduled_work
from sigmart_warehouse.core.home import Home
from tests.operations.helpers import NEW, assert_sound, defaults, materialize
from tests.support import write_catalog


class Daemon:
    """Ticks and runs as Dagster's daemon does them, at times that the test chooses."""

    def __init__(self, home, *inputs):
        self.home = Home(home)
        self.settings = Settings(inputs=tuple(input_spec(spec).as_configured() for spec in inputs))
        self.cursor = None

    def sense(self, now):
        watcher = Watcher(self.cursor)
        work = watcher.poll(self.home, self.settings, now)
        self.cursor = watcher.cursor
        return names(work)

    def schedule(self):
        return names(scheduled_work(self.home, self.settings, time.time() + 60))

    def run(self, *wanted, **options):
        specs = [spec for spec in self.settings.inputs if os.path.basename(spec.location) in wanted]
        config = None if options else {"ops": ingest_config(Names(), specs, is_tick=True)}
        return materialize(self.home.root, self.settings, run_config=config, **options)


def names(work):
    return [[os.path.basename(spec.location) for spec in specs] for specs in work.runs]


def test_the_sensor_waits_for_a_file_to_stop_growing(tmp_path, loaded):
    (folder := tmp_path / "dumps").mkdir()
    daemon = Daemon(loaded, folder)
    assert [daemon.sense(now) for now in (0, 20)] == [[], []]
    (folder / "pen.json").write_text("[{")
    assert daemon.sense(40) == []
    write_catalog(folder / "pen.json", {"pen.draw": {"width": "3"}})
    assert names(scheduled_work(daemon.home, daemon.settings, time.time())) == []
    assert [daemon.sense(now) for now in (60, 65, 70)] == [[], [], [["dumps"]]]
    daemon.run("dumps")
    assert (daemon.sense(9000), daemon.schedule(), defaults(loaded)) == ([], [], NEW)


def test_a_folder_that_never_rests_is_loaded_in_the_end(tmp_path, loaded, pen):
    daemon = Daemon(loaded, pen)
    for now in (0, 100, LONGEST_SETTLING_SECONDS):
        os.utime(pen, (now, now))
        assert daemon.sense(now) == ([["pen.json"]] if now > 100 else [])


def test_what_is_still_due_is_retried_at_growing_intervals(loaded, pen):
    daemon = Daemon(loaded, pen)
    assert [now for now in range(0, 500, 10) if daemon.sense(now)] == [10, 70, 190, 430]


def test_a_bad_input_is_reported_once_and_tried_again_when_it_changes(tmp_path, loaded):
    (bad := tmp_path / "bad.json").write_text("[{")
    daemon = Daemon(loaded, bad, tmp_path / "missing.json")
    daemon.run("missing.json")
    assert daemon.schedule() == [["bad.json"]]
    check = daemon.run("bad.json").get_asset_check_evaluations()[-1]
    assert (check.passed, len(check.metadata["rejected"].value)) == (False, 2)
    assert (daemon.sense(0), daemon.sense(9000), daemon.schedule()) == ([], [], [])
    write_catalog(bad, {"pen.draw": {"width": "3"}})
    assert daemon.schedule() == [["bad.json"]]


def test_only_a_new_answer_from_the_index_starts_a_run(loaded, service):
    service.release("saw", "1.0", "def cut(depth=1): ...")
    daemon = Daemon(loaded, "saw>=1", "awl==1.0")
    daemon.run("saw>=1", "awl==1.0")
    assert (daemon.sense(0), daemon.sense(9000), daemon.schedule()) == ([], [], [])
    service.release("saw", "1.1", "def cut(depth=2): ...")
    assert (daemon.sense(9900), daemon.schedule()) == ([], [["saw>=1"]])
    service.release("awl", "1.0", "def poke(): ...")
    assert daemon.schedule() == [["saw>=1", "awl==1.0"]]


def test_an_index_that_is_down_is_retried_and_holds_up_no_file(loaded, service, pen):
    service.status = 503
    daemon = Daemon(loaded, "saw>=1", pen)
    assert daemon.schedule() == [["pen.json"], ["saw>=1"]]
    assert [daemon.sense(now) for now in (0, 10)] == [[], [["pen.json"]]]
    daemon.run("saw>=1", "pen.json")
    assert (defaults(loaded), daemon.schedule()) == (NEW, [])
    assert [now for now in range(20, 300, 20) if daemon.sense(now)] == [20, 80, 200]
    service.status = 200
    service.release("saw", "1.0", "def cut(): ...")
    assert daemon.schedule() == [["saw>=1"]]


def test_assets_that_a_backfill_runs_apart_come_to_the_same(loaded, pen):
    daemon = Daemon(loaded, pen)
    daemon.run(selection=[Names().lake_table("params")])
    assert [daemon.sense(now) for now in (0, 10)] == [[], [[]]]  # it would publish
    for asset in ("params", "warehouse"):
        daemon.run(selection=[Names().asset(asset)])
    assert_sound(loaded, NEW)


@pytest.fixture
def tick(tmp_path, loaded):
    (tmp_path / "sigmart.toml").write_text("")
    sensor = automation.sensor(Names(), SigmartResource(home=str(loaded)))
    with dg.DagsterInstance.ephemeral() as instance:
        yield lambda: sensor(dg.build_sensor_context(instance=instance))


def test_the_sensor_follows_edits_of_the_settings(tmp_path, loaded, pen, tick):
    assert tick().skip_message == "Nothing is new."
    (tmp_path / "sigmart.toml").write_text('input = ["pen.json"]')
    assert "Did you mean inputs?" in tick().skip_message
    (tmp_path / "sigmart.toml").write_text('inputs = ["pen.json"]\nsensor.settle_seconds = 0')
    with Home(loaded).locked():
        assert tick().skip_message == "A run is under way."
    request = tick()
    assert request.partition_key == "./pen.json"
    [requested] = request.run_config["ops"]["sigmart_ingest"]["config"]["inputs"]
    assert requested["location"] == str(pen)
