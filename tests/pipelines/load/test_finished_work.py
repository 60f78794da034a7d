"""A run keeps what it has finished, and no single input can end it."""

import os
import signal
from contextlib import closing

import polars as pl
import pytest

import sigmart
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load import ingest
from sigmart_pipelines.load.executors import local
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.load.plan.discovery import FileTask
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.readers.interface import Bundle
from sigmart_warehouse.lake.lake import Lake
from tests.operations.helpers import NEW, OLD, assert_sound, defaults
from tests.support import rows, write_catalog, write_wheel


@pytest.fixture
def dumps(tmp_path):
    for name in "abcd":
        write_catalog(tmp_path / "dumps" / f"{name}.json", {f"{name}.f": {}})
    return tmp_path / "dumps"


def before_reading(monkeypatch, name, action):
    original = local.run_file_task

    def run(task, *arguments):
        if task.bundle.origin.endswith(name):
            action()
        return original(task, *arguments)

    monkeypatch.setattr(local, "run_file_task", run)


def test_after_ctrl_c_only_the_rest_is_read(dumps, cli, home):
    with pytest.MonkeyPatch.context() as patch:
        before_reading(patch, "c.json", lambda: signal.raise_signal(signal.SIGINT))
        assert cli("run", dumps).status == 130
    assert "Run the same `sigmart run` again" in cli("status").err
    again = cli("run", dumps).err.splitlines()
    assert [line for line in again if "Reading" in line] == [
        "Reading c.json (1/2)",
        "Reading d.json (2/2)",
    ]
    assert rows(home, "SELECT library FROM snapshots ORDER BY ALL") == [(name,) for name in "abcd"]


def test_commits_in_any_order_end_as_one_commit_would(tmp_path, loaded, monkeypatch):
    code = {n: {"kit.py": f"def saw(teeth={n}): ..."} for n in "123"}
    rivals = [write_wheel(tmp_path / n, "kit", "9", files) for n, files in code.items()]
    seen = []

    def in_reverse(*arguments):
        for finished in reversed(list(local.run_locally(*arguments))):
            yield finished
            seen.append((arguments[1].newest_number(), defaults(loaded)))

    monkeypatch.setattr(ingest, "COMMIT_SECONDS", 0)
    monkeypatch.setattr(ingest, "_WORK_PER_COMMIT", 0)
    monkeypatch.setattr(ingest, "run_locally", in_reverse)
    result = sigmart.run(*rivals, home=loaded)
    assert seen[0][0] < seen[1][0]
    assert [published for _, published in seen] == [OLD] * 3
    assert result.snapshots["outcome"].to_list() == ["added"]
    assert len(result.rejected) == 2
    assert_sound(loaded, [OLD[0], ("kit", "teeth", "3"), OLD[1]])


def test_an_unexpected_error_rejects_only_its_input(dumps, cli, home, monkeypatch):
    def recurse():
        recurse()

    before_reading(monkeypatch, "b.json", recurse)
    result = cli("run", dumps)
    assert result.status == 1
    assert f"{dumps / 'b.json'}: reading it failed (RecursionError" in result.err
    assert rows(home, "SELECT library FROM snapshots ORDER BY ALL") == [("a",), ("c",), ("d",)]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda frames: {"callables": frames["callables"][:0]}, "not in callables"),
        (lambda frames: {"names": pl.concat([frames["names"]] * 2)}, "repeated keys in names"),
        (
            lambda frames: {
                "params": frames["params"].with_columns(module=pl.lit(None, pl.String))
            },
            "lack a required value",
        ),
    ],
)
def test_a_snapshot_that_fails_a_check_never_enters_the_lake(
    tmp_path, loaded, cli, pen, monkeypatch, damage, words
):
    write_frames = Lake.write_frames

    def write_badly(lake, snapshot_id, frames):
        is_bad = frames["snapshots"]["library"][0] == "bad"
        return write_frames(lake, snapshot_id, frames | damage(frames) if is_bad else frames)

    monkeypatch.setattr(Lake, "write_frames", write_badly)
    result = cli("run", write_catalog(tmp_path / "bad.json", {"bad.f": {"x": "1"}}), pen)
    assert result.status == 1
    assert "bad.json: bad was not loaded, because it failed a check" in result.err
    assert words in result.err
    assert_sound(loaded, NEW)


def die_on_b(task):
    if task.bundle.origin == "b":
        os._exit(1)
    return TaskResult()


@pytest.mark.slow
def test_a_dead_worker_rejects_only_the_input_that_kills_it():
    tasks = dict(enumerate(FileTask("catalog", Bundle(name, ()), None, None) for name in "abcdef"))
    with closing(Workers(Limits(), 2)) as workers:
        results = dict(local._run_in_pool(die_on_b, tasks, workers))
    origins = {n: [problem.origin for problem in result.problems] for n, result in results.items()}
    assert origins == {0: [], 1: ["b"], 2: [], 3: [], 4: [], 5: []}


@pytest.mark.slow
def test_the_two_workers_start_on_different_projects():
    names = ["kit-1.0.whl", "kit-2.0.whl", "pen-1.0.whl"]
    tasks = dict(enumerate(FileTask("source", Bundle(name, ()), None, None) for name in names))
    started = []

    class Recording(Workers):
        def submit(self, function, task):
            started.append(task.bundle.origin)
            return super().submit(function, task)

    with closing(Recording(Limits(), 2)) as workers:
        assert len(list(local._run_in_pool(die_on_b, tasks, workers))) == 3
    assert started == ["kit-1.0.whl", "pen-1.0.whl", "kit-2.0.whl"]
