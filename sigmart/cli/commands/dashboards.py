"""sigmart dashboard"""

import typer

from sigmart.cli.terminal import Port, say


def dashboard(context: typer.Context, port: Port = 8050) -> None:
    """Explore the warehouse in a browser."""
    from sigmart_dashboards.app import create_app

    app = create_app(context.obj)
    say(f"The dashboard is at http://127.0.0.1:{port}/ (Ctrl-C stops it)")
    app.run(host="127.0.0.1", port=port, debug=False, dev_tools_disable_version_check=True)


COMMANDS = [dashboard]
