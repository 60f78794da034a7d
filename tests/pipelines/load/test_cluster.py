"""A real scheduler, worker processes, package index and S3 server, all on loopback."""

import itertools
import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

import sigmart
from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors import dask_cluster, local
from sigmart_pipelines.load.executors.dask_worker import (
    RemoteTask,
    pack_with_files,
    run_remote_task,
)
from sigmart_pipelines.load.plan.discovery import find_tasks
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.schema.tables import TABLES
from tests.pipelines.sources.index.indexes import (
    FakeIndex,
    forget_installer_settings,
    serving,
    wheel,
)
from tests.support import free_port, rows, wait_for, write_catalog, write_files, write_mypy_module
from tests.warehouse.lake.buckets import flaky_s3

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def index(isolated, monkeypatch, tmp_path):
    forget_installer_settings(monkeypatch, tmp_path)
    with serving(FakeIndex()) as server:
        server.login = "ann:hunter2"
        monkeypatch.setenv("PIP_INDEX_URL", f"http://{server.login}@{server.host}/simple")
        for minor in range(6):
            server.add("kit", wheel("kit", f"1.{minor}", f"def cut(depth={minor}): ..."))
        yield server


@pytest.fixture
def inputs(index, tmp_path):
    package = write_files(tmp_path / "saw", {"__init__.py": "def rip(fence=2): ..."})
    catalog = write_catalog(tmp_path / "awl.json", {"awl.poke": {"at": "0"}})
    write_mypy_module(tmp_path / "mypy", "vise", {"grip": ["force"]})
    return ["kit>=1", package, catalog, tmp_path / "mypy"]


@contextmanager
def process(*arguments, **variables):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.DEVNULL) as child:
        try:
            yield child
        finally:
            child.kill()


@contextmanager
def running_cluster(folder, workers, **variables):
    """Gives the address, the scheduler's process and those of the workers."""
    from distributed import Client

    address = f"tcp://127.0.0.1:{(port := free_port())}"
    with ExitStack() as stack:
        children = [stack.enter_context(process("scheduler", "--port", str(port)))]
        for number in range(workers):
            arguments = ["worker", address, "--nthreads", "1", "--no-nanny"]
            cache = str(folder / f"worker-{number}")
            children.append(
                stack.enter_context(process(*arguments, SIGMART_CACHE=cache, **variables))
            )
        with Client(address, timeout=180, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == workers)
        yield address, children[0], children[1:]


def everything(home):
    columns = {"snapshots": "* EXCLUDE (loaded_at)"}
    return {
        table.name: rows(
            home, f"SELECT {columns.get(table.name, '*')} FROM {table.name} ORDER BY ALL"
        )
        for table in TABLES
    }


@pytest.mark.slow
def test_a_cluster_gives_the_local_rows_though_a_worker_and_s3_fail(
    index, inputs, cli, home, tmp_path, monkeypatch
):
    sigmart.run(*inputs, home=tmp_path / "local", workers=1)
    expected = everything(tmp_path / "local")
    assert len(expected["snapshots"]) == 9
    monkeypatch.setenv("SIGMART_CACHE", str(tmp_path / "coordinator"))
    index.requests.clear()

    with flaky_s3() as s3, running_cluster(tmp_path, 2, **s3.environment) as (address, _, workers):
        for name, value in s3.environment.items():
            monkeypatch.setenv(name, value)
        (tmp_path / "sigmart.toml").write_text(f'lake = "{s3.new_lake()}"\nscheduler = "{address}"')

        def strike():
            workers[0].kill()
            s3.failures, s3.lost_answers = 4, 2

        both_busy, arrivals = threading.Barrier(2, strike, timeout=120), itertools.count()
        index.on_download = lambda: next(arrivals) < 2 and both_busy.wait()
        assert cli("run", *inputs).status == 0
        assert (s3.failures, s3.lost_answers) == (0, 0)
        assert len(index.downloads) == 7  # the dead worker's release was fetched again
        assert not list((tmp_path / "coordinator").rglob("*.whl"))
        assert not (home / "lake").exists()
        assert everything(home) == expected

        assert cli("rebuild", home=tmp_path / "elsewhere").status == 0
        assert everything(tmp_path / "elsewhere") == expected
    assert not [
        path for path in home.rglob("*") if path.is_file() and b"dummy-" in path.read_bytes()
    ]


@pytest.mark.slow
def test_workers_that_reach_neither_the_index_nor_the_lake_are_served(inputs, cli, home, tmp_path):
    sigmart.run(*inputs, home=tmp_path / "local", workers=1)
    with running_cluster(tmp_path, 1, PIP_INDEX_URL=(tmp_path / "none").as_uri()) as (address, *_):
        assert cli("run", *inputs, "--scheduler", address).status == 0
    assert not list((tmp_path / "worker-0").rglob("*.whl"))
    assert everything(home) == everything(tmp_path / "local")


@pytest.mark.slow
def test_a_scheduler_that_dies_is_an_error_and_the_next_run_makes_up(index, cli, home, tmp_path):
    with running_cluster(tmp_path, 1) as (address, scheduler, _):
        index.on_download = lambda: len(index.downloads) == 4 and scheduler.kill()
        outcome = cli("run", "kit>=1", "--scheduler", address)
    assert (outcome.status, "the scheduler is gone" in outcome.err) == (1, True), outcome.err
    assert cli("run", "kit>=1").status == 0
    assert rows(home, "SELECT count(*) FROM snapshots") == [(6,)]
    assert rows(home, "FROM diagnostics") == []


@pytest.mark.slow
def test_a_cluster_without_workers_or_scheduler_is_an_error(index, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_cluster, "WORKER_SECONDS", 1)
    with running_cluster(tmp_path, 0) as (address, *_):
        outcome = cli("run", "kit", "--scheduler", address)
    assert (outcome.status, "has had no worker" in outcome.err) == (2, True)
    monkeypatch.setattr(dask_cluster, "ANSWER_SECONDS", 1)
    outcome = cli("run", "kit", "--scheduler", address)
    assert (outcome.status, "no Dask scheduler answers" in outcome.err) == (2, True)


def test_a_packed_job_needs_no_file_but_the_same_readers(tmp_path):
    package = write_files(tmp_path / "saw", {"__init__.py": "def rip(fence=2): ..."})
    [task], _ = find_tasks(input_spec(package), list_files(str(package), Limits()), Limits())
    remote = RemoteTask(pack_with_files(task), Limits(), lake=None)
    shutil.rmtree(package)
    reply = run_remote_task(remote)
    [candidate] = reply.result.candidates
    assert candidate.snapshot.rows("defaults") == 1
    assert candidate.snapshot.file_key("params") in reply.files
    with pytest.raises(SigmartError, match="another release of sigmart"):
        run_remote_task(replace(remote, readers="other"))


def test_without_the_extra_the_message_names_it(index, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("run", "kit", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert (outcome.status, "sigmart[dask]" in outcome.err) == (2, True)


@pytest.mark.slow
def test_local_cores_give_the_same_rows_as_one(inputs, home, tmp_path, monkeypatch):
    sigmart.run(*inputs, home=tmp_path / "one", workers=1)
    monkeypatch.setattr(local, "_WORK_PER_TASK", 10**9)
    monkeypatch.setattr(
        "sigmart_pipelines.load.tasks.files.write_snapshot", None
    )  # but in this process
    sigmart.run(*inputs, home=home, workers=3)
    assert everything(home) == everything(tmp_path / "one")


@pytest.mark.parametrize(
    ("millions", "cores", "parallel"),
    [
        ([10, 10, 10], 2, []),  # not worth a pool
        ([200, 200], 2, [0, 1]),
        ([200, 200], 1, []),
        ([2000, 150, 150], 2, [1, 2]),  # the large one is split over the cores instead
        ([200, 200], 16, []),
    ],
)
def test_which_tasks_get_a_core_each(millions, cores, parallel):
    work = {number: size * 10**6 for number, size in enumerate(millions)}
    assert local._tasks_to_run_in_parallel(work, cores) == parallel
