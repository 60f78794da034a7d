"""Full disks, other programs, signals and kills."""

import errno
import os
import re
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from scripts.soak import POINTS
from sigmart_warehouse.publish import staging
from tests.operations.helpers import NEW, OLD, assert_sound, contents, defaults, other_program
from tests.support import ROOT, SIGMART, rows, write_catalog

SOAK = [sys.executable, ROOT / "scripts" / "soak.py"]


@contextmanager
def full_when_writing(pattern):
    write_bytes = Path.write_bytes

    def write_half(path, data):
        if not re.search(pattern, str(path)):
            return write_bytes(path, data)
        write_bytes(path, data[: len(data) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        yield


@contextmanager
def full_from(owner, function):
    """From a call of the function on, the system refuses all writes, DuckDB's included."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    original = getattr(owner, function)

    def limited(*arguments, **keywords):
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            return original(*arguments, **keywords)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, function, limited)
        yield


def test_a_full_disk_at_each_stage(loaded, cli, pen):
    stages = [
        (full_when_writing(r"params\.parquet"), OLD),
        (full_when_writing("/manifests/"), OLD),
        (full_when_writing("/spare/"), OLD),
        (full_from(staging.PublishedFile, "copy_to"), OLD),
        (full_from(staging.StagedWarehouse, "finish"), OLD),
        (full_when_writing(r"\.stamp"), NEW),
    ]
    for full_disk, expected in stages:
        with full_disk:
            result = cli("run", pen)
        assert (result.status, "Free some space" in result.err) == (2, True), result.err
        assert (defaults(loaded), list(loaded.rglob(".tmp-*"))) == (expected, [])
    assert cli("run", pen).status == 0
    assert_sound(loaded, NEW)


def in_namespace(*command):
    """Without root's rights outside it, and with the right to mount inside it."""
    try:
        subprocess.run(["unshare", "-rm", "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs user namespaces")
    return subprocess.run(["unshare", *map(str, command)], capture_output=True, text=True)


@pytest.mark.slow
def test_a_disk_that_is_really_full(tmp_path, loaded, pen):
    (tmp_path / "disk").mkdir()
    script = """
        set -e; mount -t tmpfs -o size=100m none disk; cp -a home disk
        for free in 0 20 1000; do
            rm -f disk/ballast; head -c ${free}k /dev/zero > disk/gap
            cat /dev/zero > disk/ballast 2> /dev/null || rm disk/gap
            "$@" --home disk/home run pen.json 2>&1 | tail -1
            "$@" --home disk/home sql --format csv 'SELECT count(*) FROM api' | tail -1
        done
        rm disk/ballast; "$@" --home disk/home run pen.json; cp -a disk/home after
    """
    result = in_namespace("-rm", "sh", "-c", script, "sh", *SIGMART)
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    assert ["No space left" in line for line in lines[::2]] == [True] * 3, lines
    assert lines[1::2] == ["2"] * 3
    assert_sound(tmp_path / "after", NEW)


@pytest.mark.slow
def test_a_read_only_home_is_read_and_left_as_it_is(template, loaded, pen):
    def sigmart(*arguments):
        command = [*SIGMART, "--home", loaded, *arguments]
        if os.geteuid() == 0:  # root ignores permissions, but not from a namespace of its own
            return in_namespace("--user", *command)
        return subprocess.run(command, capture_output=True, text=True)

    before = contents(loaded)
    subprocess.run(["chmod", "-R", "a-w", loaded], check=True)
    try:
        refused = sigmart("run", pen)
        assert (refused.returncode, "fix the permissions" in refused.stderr) == (2, True)
        assert sigmart("run", template / "kit.json", "--version", "1.0").returncode == 0
        assert sigmart("verify").returncode == 0
        assert "kit" in sigmart("status").stdout
    finally:
        subprocess.run(["chmod", "-R", "u+w", loaded], check=True)
    assert contents(loaded) == before


def test_a_reader_keeps_its_rows_and_holds_up_nothing(loaded, cli, pen):
    with other_program(loaded, "FROM api", read_only=True) as reader:
        assert cli("run", pen).status == 0
        assert reader.communicate()[0].strip() == b"[(2,)]"
    assert_sound(loaded, NEW)


def test_a_writer_is_never_overtaken(loaded, cli, pen, monkeypatch):
    monkeypatch.setattr("sigmart_warehouse.publish.published_file.WRITER_WAIT_SECONDS", 0)
    with other_program(loaded, "CREATE TABLE theirs AS SELECT 1") as writer:
        refused = cli("run", pen)
        writer.communicate()
    assert (refused.status, "has it open for writing" in refused.err) == (2, True)
    with duckdb.connect(loaded / "warehouse.duckdb") as notebook:
        assert "has it open for writing" in cli("rebuild").err
        notebook.execute("INSERT INTO theirs VALUES (2)")
    assert cli("run", pen).status == 0
    assert rows(loaded, "FROM theirs") == [(1,), (2,)]
    assert_sound(loaded, NEW)


def test_no_writer_gets_in_between_the_copy_and_the_swap(loaded, cli, pen, monkeypatch):
    attempts = []
    finish = staging.StagedWarehouse.finish

    def try_to_write(staged):
        code = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        command = [sys.executable, "-c", code, staged.home.database]
        attempts.append(subprocess.run(command, capture_output=True, text=True).stderr)
        finish(staged)

    monkeypatch.setattr(staging.StagedWarehouse, "finish", try_to_write)
    assert cli("run", pen).status == 0
    assert "Could not set lock" in attempts[0]


def press_ctrl_c(*arguments):
    signal.raise_signal(signal.SIGINT)


def press_ctrl_c_in_a_query(connection, manifest):
    raise RuntimeError("Query interrupted")  # what DuckDB makes of the signal


@pytest.mark.parametrize(
    ("function", "press"),
    [
        ("lake.lake.Lake.commit", press_ctrl_c),
        ("publish.table_loader.write_manifest", press_ctrl_c_in_a_query),
    ],
)
def test_ctrl_c_ends_a_run_quietly_and_leaves_nothing(
    loaded, cli, pen, monkeypatch, function, press
):
    monkeypatch.setattr(f"sigmart_warehouse.{function}", press)
    result = cli("run", pen)
    assert (result.status, "error" in result.err) == (130, False), result.err
    assert defaults(loaded) == OLD
    assert list(loaded.rglob(".tmp-*")) + list(loaded.glob("*unfinished*")) == []


@pytest.mark.slow
def test_runs_at_once_all_arrive(tmp_path, loaded):
    inputs = [write_catalog(tmp_path / f"{name}.json", {f"{name}.f": {}}) for name in "abc"]
    runs = [subprocess.Popen([*SIGMART, "--home", loaded, "run", path]) for path in inputs]
    assert [process.wait() for process in runs] == [0, 0, 0]
    assert_sound(loaded, [(name, None, None) for name in "abc"] + OLD)


def kill_at(*points):
    """The script checks each home; this gives the rows that it found there."""
    result = subprocess.run([*SOAK, "--at", *points], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return dict(line.split(": ") for line in result.stdout.splitlines())


@pytest.mark.slow
def test_kills_around_the_swap():
    expected = {"before-swap": "old", "before-stamp": "new"}
    assert kill_at(*expected) == expected


@pytest.mark.slow
def test_kills_at_every_fixed_point():
    published = dict.fromkeys(["before-stamp", "before-diff-swap", "before-diff-stamp"], "new")
    assert kill_at("all") == dict.fromkeys(POINTS, "old") | published
