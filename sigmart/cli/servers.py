"""sigmart dashboard, sigmart serve"""

from typing import Annotated

import typer

from sigmart.cli.terminal import say

Port = Annotated[int, typer.Option(min=1, max=65535, help="Port on 127.0.0.1.")]


def dashboard(context: typer.Context, port: Port = 8050) -> None:
    """Explore the warehouse in a browser."""
    from sigmart_dashboards.app import create_app

    app = create_app(context.obj)
    say(f"The dashboard is at http://127.0.0.1:{port}/ (Ctrl-C stops it)")
    app.run(host="127.0.0.1", port=port, debug=False, dev_tools_disable_version_check=True)


def serve(context: typer.Context, port: Port = 3000) -> None:
    """Run Dagster's UI and daemon, to keep the inputs in sigmart.toml loaded."""
    from sigmart_pipelines import serving
    from sigmart_pipelines.settings import Settings

    settings = Settings.find(context.obj)
    say(f"Dagster is starting at http://127.0.0.1:{port}/ (Ctrl-C stops it)")
    serving.serve(context.obj, settings, "sigmart.definitions", port)
