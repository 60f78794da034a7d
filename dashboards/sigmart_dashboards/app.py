"""The Dash app: one callback from the address to the page, and the downloads."""

from pathlib import Path
from typing import Any

import flask
from dash import Dash, Input, Output, ctx, dcc, html

from sigmart_dashboards.components import to_dash
from sigmart_dashboards.declarations import address
from sigmart_dashboards.pages import all_pages
from sigmart_dashboards.results import Warehouse
from sigmart_dashboards.screens import screen
from sigmart_dashboards.views import View
from sigmart_warehouse.core import formats
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/icon.svg">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""
_DOWNLOADS = {"csv": (formats.to_csv, "text/csv"), "json": (formats.to_json, "application/json")}


def create_app(home: Home) -> Dash:
    warehouse = Warehouse(home)
    app = Dash(
        __name__,
        title="sigmart",
        update_title="",
        index_string=_INDEX,
        assets_folder=str(Path(__file__).with_name("assets")),
        add_log_handler=False,
    )
    server: flask.Flask = app.server
    # Another site cannot read the pages by pointing its own name at this machine.
    server.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.layout = html.Div(
        [dcc.Location(id="address", refresh=False), dcc.Store(id="prepared"), html.Div(id="screen")]
    )

    @app.callback(
        Output("screen", "children"),
        Input("address", "pathname"),
        Input("address", "search"),
        Input("prepared", "data"),
    )
    def show(path: str | None, search: str | None, _prepared: object) -> Any:
        url = f"{path or '/'}{search or ''}"
        return to_dash(screen(warehouse, url, waits=ctx.triggered_id == "prepared"), key=url)

    @server.get("/prepare")
    def prepare() -> str:
        """`navigation.js` asks for a page's pending panels here, and then has it drawn again."""
        screen(warehouse, flask.request.args["address"])
        return ""

    @server.get("/download/<panel>.<any(csv, json):kind>")
    def download(panel: str, kind: str) -> flask.Response:
        return _download(warehouse, panel, kind, flask.request.args.to_dict())

    scripts = " ".join(app.csp_hashes())

    @server.after_request
    def keep_to_this_host(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self' data:; script-src 'self' {scripts}; "
            "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
        )
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app


def _download(warehouse: Warehouse, name: str, kind: str, state: dict[str, str]) -> flask.Response:
    """All of a panel's rows, of which the page may show only the first."""
    page = all_pages().get(state.pop("from", "").strip("/")) or flask.abort(404)
    panel = {each.name: each for each in page.panels}.get(name) or flask.abort(404)
    try:
        with warehouse.reader() as reader:
            view = View(page, state, reader, address).with_defaults()
            rows = reader.fetch(view.statement(panel) or flask.abort(404)).rows
    except SigmartError as error:
        return flask.Response(str(error), status=400, mimetype="text/plain")
    write, mimetype = _DOWNLOADS[kind]
    disposition = f'attachment; filename="{page.path or "overview"}-{panel.name}.{kind}"'
    return flask.Response(
        write(rows), mimetype=mimetype, headers={"Content-Disposition": disposition}
    )
