"""Dagster's UI, daemon and code server, as child processes that stop together."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.automation import check_cron
from sigmart_pipelines.defs.catch_up import catch_up
from sigmart_pipelines.defs.instance import (
    UNFINISHED_STATUSES,
    cancel_launched_runs,
    create_instance,
    fail_dead_runs,
    trim_history,
)
from sigmart_pipelines.defs.naming import Names
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError, writing
from sigmart_warehouse.core.formats import printable
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.loopback import HOST, listen
from sigmart_warehouse.lake.lake import Lake

_GRACE_SECONDS = 30
_POLL_SECONDS = 2
_CODE_SERVER = "Dagster's code server"

Children = Mapping[str, "subprocess.Popen[bytes]"]
_RECENT_RUNS = 10
_MAX_LABELS = 10
_NEWS = Names().asset("release_news")


def serve_dagster(
    home: Home, settings: Settings, module: str, port: int, say: Callable[[str], None]
) -> None:
    """Serve the definitions in `module` on loopback, until interrupted."""
    check_cron(settings)
    listen(port).close()  # a busy port is refused at once
    Lake.of(home).manifest()  # a newer format is refused before anything is written
    with create_instance(home) as instance, _only_server(home):
        hide_debug_logs(home, instance)
        catch_up(instance, Names(), home, settings)
        if not home.is_locked():
            fail_dead_runs(instance, home, silent_since=time.time())
        signals = _record_stop_signals()
        address = f"http://{HOST}:{port}/"
        run_log = RunLog(home, instance, address)
        say(f"Dagster is starting at {address} (Ctrl-C stops it)")
        while not signals:
            with _running(home, settings, module, port, instance, signals) as children:
                while not ((edited := _new_timing(settings, instance)) or signals):
                    _require_alive(children, signals)
                    for line in run_log.lines():
                        say(f"{time.strftime('%F %T')} {line}")
                        trim_history(instance)
                    time.sleep(_POLL_SECONDS)
                settings = edited or settings
                say("Stopping" if signals else "Restarting for the new schedule or interval")


def _new_timing(settings: Settings, instance: dg.DagsterInstance) -> Settings | None:
    """Return the edited settings if Dagster must load them again, and no run is under way."""
    with suppress(SigmartError):  # the sensor reports it
        new = Settings.read(settings.path) if settings.path else settings
        timings = {(one.schedule, one.sensor.interval_seconds) for one in (settings, new)}
        if len(timings) > 1 and not instance.get_runs(dg.RunsFilter(statuses=UNFINISHED_STATUSES)):
            check_cron(new)
            return new
    return None


def _require_alive(children: Children, signals: list[int]) -> None:
    for name, process in children.items():
        if process.poll() is not None and not signals:  # Ctrl-C reaches the children too
            raise SigmartError(name, "stopped", "See its messages above, and serve again.")


def _record_stop_signals() -> list[int]:
    """Return a list that gets the first signal to stop. A second one raises KeyboardInterrupt.

    The first is no exception, because one that is raised in a finalizer is silently dropped.
    """
    received: list[int] = []

    def record(number: int, frame: object) -> None:
        if received:
            raise KeyboardInterrupt
        received.append(number)

    signal.signal(signal.SIGTERM, record)
    for name in ("SIGINT", "SIGHUP"):  # a shell or nohup ignores these on purpose
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), record)
    return received


@contextmanager
def _only_server(home: Home) -> Iterator[None]:
    """Two daemons on one instance would start every run twice."""
    lock = FileLock(home.dagster / "serve.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        remedy = "Stop the other `sigmart serve`, or choose another --home."
        raise SigmartError(home.root, "is already being served", remedy) from None
    try:
        yield
    finally:
        lock.release()


def hide_debug_logs(home: Home, instance: dg.DagsterInstance) -> None:
    """Set a log level, without which a run prints each event as a DEBUG line."""
    if instance.get_settings("python_logs"):
        return
    path = home.dagster / "dagster.yaml"
    with writing(path):
        write_atomically(path, path.read_bytes() + b"\npython_logs:\n  python_log_level: INFO\n")


@contextmanager
def _running(
    home: Home,
    settings: Settings,
    module: str,
    port: int,
    instance: dg.DagsterInstance,
    signals: list[int],
) -> Iterator[Children]:
    """Run the processes. Without a code server of ours, the daemon starts one every minute."""
    environment = os.environ | {
        "DAGSTER_HOME": str(home.dagster),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "SIGMART_HOME": str(home.root),
        "SIGMART_CONFIG": str(settings.path or ""),
    }
    children: dict[str, subprocess.Popen[bytes]] = {}

    def start(name: str, *arguments: object) -> None:
        command = [sys.executable, "-m", *map(str, arguments), "--log-level", "warning"]
        children[name] = subprocess.Popen(command, env=environment, cwd=home.dagster)

    # No other account can reach the socket in this folder.
    with tempfile.TemporaryDirectory(prefix="sigmart-") as folder:
        address, workspace = _code_address(folder), Path(folder, "workspace.yaml")
        location = {"grpc_server": {**address, "location_name": module}}
        workspace.write_text(json.dumps({"load_from": [location]}))
        try:
            place = [f"--{option}={value}" for option, value in address.items()]
            start(_CODE_SERVER, "dagster", "api", "grpc", *place, "-m", module)
            while not (os.path.exists(address.get("socket", folder)) or signals):
                _require_alive(children, signals)
                time.sleep(0.1)
            options = ("--host", HOST, "--port", port, "--dagster-log-level", "warning")
            start("Dagster's UI", "sigmart_pipelines.defs.webserver", "-w", workspace, *options)
            start("Dagster's daemon", "dagster._daemon", "run", "-w", workspace)
            yield children
        finally:
            with suppress(KeyboardInterrupt):  # a second Ctrl-C skips the wait
                _stop(children, instance)
            for child in children.values():
                child.kill()


def _code_address(folder: str) -> dict[str, str | int]:
    """Choose a socket file, or a free port on Windows, where gRPC cannot use one."""
    if os.name != "nt":
        return {"socket": os.path.join(folder, "code")}
    with listen(0) as free:
        return {"host": HOST, "port": free.getsockname()[1]}


def _stop(children: Children, instance: dg.DagsterInstance) -> None:
    """Stop the code server last, since runs are cancelled through it."""
    for group in (children.keys() - {_CODE_SERVER}, children.keys() & {_CODE_SERVER}):
        cancel_launched_runs(instance, _GRACE_SECONDS)
        for name in group:
            children[name].terminate()
        with suppress(subprocess.TimeoutExpired):
            for name in group:
                children[name].wait(_GRACE_SECONDS)


class RunLog:
    """The lines that `serve` prints about its runs, which are other processes."""

    def __init__(self, home: Home, instance: dg.DagsterInstance, address: str) -> None:
        self._home, self._instance, self._address = home, instance, address
        self._statuses = self._recent()
        self._loaded = self._labels()

    def lines(self) -> Iterator[str]:
        """Yield what has happened since the last call."""
        before, self._statuses = self._statuses, self._recent()
        for run_id, status in self._statuses.items():
            if status == before.get(run_id):
                continue
            page = f"{self._address}runs/{run_id}"
            if status == dg.DagsterRunStatus.STARTED:
                yield f"A run has started: {page}"
            elif status == dg.DagsterRunStatus.SUCCESS:
                yield self._loaded_message()
                yield from self._news(run_id)
            elif status == dg.DagsterRunStatus.FAILURE:
                yield f"A run has failed: {page}"

    def _recent(self) -> dict[str, dg.DagsterRunStatus]:
        return {
            run.run_id: run.status for run in reversed(self._instance.get_runs(limit=_RECENT_RUNS))
        }

    def _labels(self) -> dict[str, str]:
        return {
            snapshot.snapshot_id: snapshot.label
            for snapshot in Lake.of(self._home).manifest().snapshots
        }

    def _loaded_message(self) -> str:
        try:
            before, self._loaded = self._loaded, self._labels()
        except SigmartError:  # the sensor reports it, and it must not stop the server
            return "The run has ended."
        labels = [label for key, label in self._loaded.items() if key not in before]
        if len(labels) > _MAX_LABELS:
            labels[_MAX_LABELS:] = [f"and {len(labels) - _MAX_LABELS} more"]
        return printable(f"Loaded {', '.join(labels) or 'nothing new'}.")

    def _news(self, run_id: str) -> Iterator[str]:
        event = self._instance.get_latest_materialization_event(_NEWS)
        if event and event.run_id == run_id and event.asset_materialization:
            metadata = event.asset_materialization.metadata
            if "releases" in metadata and metadata["releases"].value:
                for story in str(metadata["summary"].value).split("\n\n"):
                    yield printable(story.partition("\n")[0])
