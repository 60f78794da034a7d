import os
import subprocess
import sys
from contextlib import closing

import pytest

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors import process_pool
from sigmart_pipelines.readers.records import Diagnostic
from sigmart_pipelines.transform import batches
from sigmart_pipelines.transform.frames import concat_batches, flatten
from sigmart_warehouse.core.errors import SigmartError
from tests.pipelines.readers.reading import read
from tests.support import write_mypy_module


@pytest.mark.parametrize("count", [1, 3])
def test_any_number_of_workers_gives_the_frames_of_a_plain_pass(tmp_path, monkeypatch, count):
    monkeypatch.setattr(process_pool, "_POOL_WORTHY_BYTES", 0)
    monkeypatch.setattr(batches, "_BATCH_WORK", 500)
    for number in range(12):
        path = write_mypy_module(
            tmp_path, f"kit{number % 2}.m{number}", {"b": ["x"], "a": ["y", "z"]}
        )
    path.write_text("")
    extracts = list(read(tmp_path).extracts.values())
    extracts[1].diagnostics.append(Diagnostic("cache", "info", "note", "of no module"))
    with closing(process_pool.Workers(Limits(), count)) as context:
        found = list(batches.flatten_extracts(extracts, context))
    assert [frames["params"].height for _, frames in found] == [18, 15]
    for extract, frames in found:
        plain = concat_batches([flatten(extract.modules)], extract.diagnostics)
        assert {name: frame.rows() for name, frame in frames.items()} == {
            name: module.rows() for name, module in plain.items()
        }


def test_small_work_stays_in_this_process():
    with closing(process_pool.Workers(Limits(), 2)) as context:
        assert set(context.map(lambda _: os.getpid(), [1, 2], size=1000)) == {os.getpid()}


def test_a_worker_that_dies_is_an_error_with_a_remedy():
    context = process_pool.Workers(Limits(), 2)
    with closing(context), pytest.raises(SigmartError, match="--workers 1"):
        list(context.map(os._exit, [1, 1], size=10**9))


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "from sigmart_pipelines.load.executors.process_pool import Limits, Workers\n"
        "print('started', flush=True)\n"
        "print(*Workers(Limits(), 2).map(abs, [-1, -2], 10**9))\n"
    )
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    assert printed.splitlines() == ["started", "1 2"]
