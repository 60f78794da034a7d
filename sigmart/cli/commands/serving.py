"""sigmart serve"""

import typer

from sigmart.cli.terminal import Port, say


def serve(context: typer.Context, port: Port = 3000) -> None:
    """Run Dagster's UI and daemon, to keep the inputs in sigmart.toml loaded."""
    from sigmart_pipelines import serving
    from sigmart_pipelines.settings import Settings

    settings = Settings.find(context.obj)
    say(f"Dagster is starting at http://127.0.0.1:{port}/ (Ctrl-C stops it)")
    serving.serve(context.obj, settings, "sigmart.definitions", port)


COMMANDS = [serve]
