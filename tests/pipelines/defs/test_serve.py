import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import dagster as dg
import pytest

from sigmart_pipelines.defs import serve
from sigmart_pipelines.defs.instance import create_instance
from sigmart_pipelines.defs.serve import RunLog
from sigmart_warehouse.core.home import Home
from tests.operations.helpers import NEW, assert_sound, contents, defaults, other_program
from tests.support import SIGMART, free_port, server, wait_for, write_catalog

SETTINGS = """
inputs = ["./dumps", "saw>=1"]
schedule.cron = "{cron}"
sensor = {{ interval_seconds = 1, settle_seconds = 1 }}
news.webhook = "{address}/s3cret"
"""


def runs(home):
    with closing(sqlite3.connect(home / "dagster" / "history" / "runs.db")) as connection:
        return connection.execute("SELECT status, run_body FROM runs ORDER BY id").fetchall()


def processes_in(folder):
    return [link for link in Path("/proc").glob("[0-9]*/cwd") if works_in(link, folder)]


def works_in(link, folder):
    try:
        return link.readlink() == folder
    except OSError:
        return False


@pytest.mark.slow
def test_the_daemon_keeps_a_home_current(tmp_path, loaded, service, capfd):
    (tmp_path / "dumps").mkdir()
    settings = tmp_path / "sigmart.toml"
    settings.write_text(SETTINGS.format(cron="0 0 1 1 *", address=service.address))
    service.release("saw", "1.0", "def cut(depth=1): ...")
    with server(loaded, "serve", cwd=tmp_path):
        wait_for(lambda: ("saw", "depth", "1") in defaults(loaded))
        settings.write_text(SETTINGS.format(cron="* * * * *", address=service.address))
        service.release("saw", "1.1", "def cut(depth=2): ...")

        # One run by the daemon and one by hand, both waiting for the lock when it is freed.
        write_catalog(tmp_path / "dumps" / "pen.json", {"pen.draw": {"width": "3"}})
        by_hand = write_catalog(tmp_path / "awl.json", {"awl.poke": {"size": "1"}})
        wait_for(lambda: any("dumps" in body for _, body in runs(loaded)))
        with Home(loaded).locked():
            command = [*SIGMART, "--home", loaded, "run", by_hand]
            manual = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            assert any("Waiting for another run" in line for line in manual.stderr)
        manual.communicate()
        assert manual.returncode == 0

        [post] = wait_for(lambda: service.posts, seconds=400)
        wait_for(lambda: {status for status, _ in runs(loaded)} == {"SUCCESS"})
    wait_for(lambda: not processes_in(loaded / "dagster"), seconds=5)

    saw = [("saw", "depth", "1"), ("saw", "depth", "2")]
    assert_sound(loaded, [("awl", "size", "1"), *NEW, *saw])
    assert "saw.cut(depth): default changed from 1 to 2" in post["text"]
    assert service.posts == [post]
    assert any("schedule_name" in body and "saw" in body for _, body in runs(loaded))
    output = capfd.readouterr()
    assert "s3cret" not in output.out + output.err
    assert "Traceback" not in output.out + output.err
    assert "shutting down" not in output.out + output.err
    assert "DEBUG" not in output.out + output.err
    assert not any(b"s3cret" in data for data in contents(loaded).values())


@pytest.mark.slow
def test_the_terminal_is_told_what_each_run_did(home, service, cli):
    service.release("saw", "1.0", "def cut(depth=1): ...")
    service.release("saw", "1.1", "def cut(depth=2): ...")
    with create_instance(Home(home)) as instance:
        run_log = RunLog(Home(home), instance, "ui/")
        assert cli("run", "saw>=1").status == 0
        loaded, news = run_log.lines()
        assert loaded == "Loaded saw 1.0 (source), saw 1.1 (source)."
        assert news.startswith("saw 1.1 against 1.0: 0 breaking, 1 silent")
        run = instance.add_run(dg.DagsterRun("job", status=dg.DagsterRunStatus.STARTED))
        assert [*run_log.lines()] == [f"A run has started: ui/runs/{run.run_id}"]
        assert [*run_log.lines()] == []
        instance.report_run_failed(run)
        assert [*run_log.lines()] == [f"A run has failed: ui/runs/{run.run_id}"]


def test_a_busy_port_is_refused_before_anything_starts(home, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.status, "--port" in result.err, home.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("own", "level"), [("", "INFO"), ("python_logs: {python_log_level: DEBUG}", "DEBUG")]
)
def test_runs_print_no_debug_lines_unless_the_user_asks(home, own, level):
    create_instance(Home(home)).dispose()
    with (home / "dagster" / "dagster.yaml").open("a") as configuration:
        configuration.write(own)
    with create_instance(Home(home)) as instance:
        serve.hide_debug_logs(Home(home), instance)
    with create_instance(Home(home)) as instance:
        assert (instance.python_log_level, instance.telemetry_enabled) == (level, False)


def test_the_definitions_load_as_a_code_location():
    from sigmart.definitions import defs

    dg.Definitions.validate_loadable(defs)
    assert defs.resolve_sensor_def("sigmart_sensor").description
    assert defs.resolve_schedule_def("sigmart_schedule").description
    assert defs.resolve_sensor_def("sigmart_sensor").default_status.value == "RUNNING"
    assert defs.resolve_schedule_def("sigmart_schedule").default_status.value == "RUNNING"


@pytest.mark.slow
def test_stopping_the_server_stops_its_runs(tmp_path, loaded, pen, cli):
    (tmp_path / "sigmart.toml").write_text('inputs = ["pen.json"]\nsensor.settle_seconds = 0')
    # A run that finds a writer waits for it, which keeps the run alive.
    with other_program(loaded, "SELECT 1"), server(loaded, "serve", cwd=tmp_path):
        assert "already being served" in cli("serve", "--port", free_port()).err
        wait_for(lambda: [status for status, _ in runs(loaded)] == ["STARTED"])
    assert [status for status, _ in runs(loaded)] == ["CANCELED"]
    wait_for(lambda: not processes_in(loaded / "dagster"), seconds=30)
    assert cli("run").status == 0
    assert_sound(loaded, NEW)
