"""Dagster's UI and daemon, as child processes that stop together."""

import os
import signal
import subprocess
import sys
import time

from sigmart_pipelines.defs.instance import create_instance
from sigmart_pipelines.defs.partitions import catch_up
from sigmart_pipelines.settings import Settings
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home
from sigmart_warehouse.lake import Lake

_GRACE_SECONDS = 30


def serve(home: Home, settings: Settings, module: str, port: int) -> None:
    """Serve the definitions in `module` on loopback, until interrupted."""
    with create_instance(home) as instance:
        catch_up(instance, Lake.of(home).manifest())
    environment = os.environ | {
        "DAGSTER_HOME": str(home.dagster),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "SIGMART_HOME": str(home.root),
        "SIGMART_CONFIG": str(settings.path or ""),
    }
    commands = {
        "Dagster's UI": ["dagster_webserver", "--host", "127.0.0.1", "--port", str(port)],
        "Dagster's daemon": ["dagster._daemon", "run"],
    }
    children = {
        name: subprocess.Popen(
            [sys.executable, "-m", *command, "--module-name", module, "--log-level", "warning"],
            env=environment,
            cwd=home.dagster,
        )
        for name, command in commands.items()
    }
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        while not (ended := [name for name, child in children.items() if child.poll() is not None]):
            time.sleep(0.2)
        raise SigmartError(ended[0], "stopped", "See its messages above; try another --port.")
    except KeyboardInterrupt:
        pass
    finally:
        for child in children.values():
            child.send_signal(signal.SIGINT)
        for child in children.values():
            try:
                child.wait(_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                child.kill()
