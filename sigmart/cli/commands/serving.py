"""sigmart init, sigmart serve"""

from pathlib import Path

import typer

from sigmart.cli.terminal import Port, say


def init() -> None:
    """Write a commented sigmart.toml in this folder."""
    from sigmart_pipelines.settings import FILE_NAME, write_template

    write_template(Path(FILE_NAME))
    say(f"Wrote {FILE_NAME}. List your inputs in it, then: sigmart run, or sigmart serve")


def serve(context: typer.Context, port: Port = 3000) -> None:
    """Run Dagster's UI and daemon, to keep the inputs in sigmart.toml loaded."""
    from sigmart_pipelines.settings import Settings

    settings = Settings.find(context.obj)
    if not settings.path:
        say("warning: there is no sigmart.toml, so nothing is watched. `sigmart init` writes one.")
    from sigmart_pipelines.unattended import serving

    serving.serve(context.obj, settings, "sigmart.definitions", port, say)


COMMANDS = [init, serve]
