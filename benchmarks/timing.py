"""Times commands, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple, get_args

import psutil

from benchmarks.inputs import ROOT

Command = Sequence[object]
Measure = Literal["wall time", "CPU time", "memory", "file size"]
_SAMPLE_SECONDS = 0.1


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the process and its children together
    file_mb: float = 0  # of the DuckDB file, where that is compared

    def figure(self, measure: Measure) -> float:
        return self[get_args(Measure).index(measure)]


def timed(command: Command, folder: Path = ROOT, statuses: Sequence[int] = (0,)) -> Timing:
    """Run the command in `folder`. An exit status other than these ends the benchmarks."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, cwd=folder
        )
        samples, ended = [0], threading.Event()
        threading.Thread(target=_sample, args=(process.pid, samples, ended), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        process.returncode = os.waitstatus_to_exitcode(status)
        ended.set()
        output.seek(0)
        printed = output.read()
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{printed[-2000:]}")
    return Timing(seconds, cpu_seconds, max(samples) / 1e6)


def _sample(process: int, samples: list[int], ended: threading.Event) -> None:
    """Often at first, for short commands. The kernel's own peak would include this process's."""
    with suppress(psutil.Error):
        parent = psutil.Process(process)
        while not ended.wait(_SAMPLE_SECONDS if len(samples) > 50 else 0.01):
            with suppress(psutil.Error):
                family = [parent, *(parent.children(recursive=True) if len(samples) > 50 else ())]
                samples.append(sum(process.memory_info().rss for process in family))


def in_turn(repeats: int, *measures: Callable[[], Timing]) -> list[list[Timing]]:
    """The timings of each. They take turns, so that a change in the machine's load hits all."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [list(own) for own in zip(*rounds, strict=True)]


def median_of(timings: Sequence[Timing]) -> Timing:
    return Timing(*map(median, zip(*timings, strict=True)))
