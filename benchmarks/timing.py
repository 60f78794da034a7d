"""Times commands, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.inputs import ROOT

Command = Sequence[object]
_SAMPLE_SECONDS = 0.1


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the process and its children together


def timed(command: Command) -> Timing:
    """A command that leaves out its start-up prints `timed SECONDS CPU_SECONDS` last."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, cwd=ROOT)
        samples, ended = [0], threading.Event()
        threading.Thread(target=_sample, args=(process.pid, samples, ended), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        process.returncode = status
        ended.set()
        output.seek(0)
        printed = output.read()
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{printed[-2000:]}")
    if (words := printed.split()[-3:])[:1] == ["timed"]:
        seconds, cpu_seconds = map(float, words[1:])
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
