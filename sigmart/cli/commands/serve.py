"""sigmart init, sigmart serve"""

from pathlib import Path

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import say, warn


def init() -> None:
    """Write a commented sigmart.toml in this folder."""
    from sigmart_pipelines.config.settings import FILE_NAME, write_template

    write_template(Path(FILE_NAME))
    say(f"Wrote {FILE_NAME}. List your inputs in it, then: sigmart run, or sigmart serve")


def serve(context: typer.Context, port: options.Port = 3000) -> None:
    """Run Dagster to keep the inputs in sigmart.toml loaded.

    Starts Dagster's UI and daemon. A sensor watches files, and a schedule looks for new releases.
    """
    from sigmart_pipelines.config.settings import Settings, configured_home

    home = configured_home(context.obj.root)
    settings = Settings.find(home)
    if not settings.path:
        warn(["there is no sigmart.toml, so nothing is watched. `sigmart init` writes one."])
    from sigmart_pipelines.defs.serve import serve_dagster

    serve_dagster(home, settings, "sigmart.definitions", port, say)


COMMANDS = [init, serve]
