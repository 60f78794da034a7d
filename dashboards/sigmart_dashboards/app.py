"""The Dash app: one callback that renders the page for a URL, and the download routes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import flask
from dash import Dash, Input, Output, ctx, dcc, html

from sigmart_dashboards.framework.dash_components import to_dash
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.query_cache import QueryCache
from sigmart_dashboards.framework.views import PageView
from sigmart_dashboards.layout import render_screen
from sigmart_dashboards.pages import all_pages
from sigmart_warehouse.core import formats
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home

_INDEX = """<!DOCTYPE html>
<html lang="en" data-prefix="PREFIX">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="PREFIX/assets/icon.svg">{%css%}</head>
<body>{%app_entry%}
<p id="offline" class="notice" role="alert" hidden>The dashboard's server does not answer.
Start it again with <code>sigmart dashboard</code>, and then reload this page.</p>
{%config%}{%scripts%}{%renderer%}</body>
</html>"""
_DOWNLOADS = {"csv": (formats.to_csv, "text/csv"), "json": (formats.to_json, "application/json")}


def create_app(home: Home, prefix: str = "", allowed_hosts: Sequence[str] = ()) -> Dash:
    """Create the Dash app that serves the pages of one home, at a path such as /sigmart."""
    query_cache = QueryCache(home)
    app = Dash(
        __name__,
        title="sigmart",
        update_title="",
        index_string=_INDEX.replace("PREFIX", prefix),
        requests_pathname_prefix=f"{prefix}/",
        routes_pathname_prefix="/",
        assets_folder=str(Path(__file__).with_name("assets")),
        add_log_handler=False,
    )
    server: flask.Flask = app.server
    # Reject other host names, so that a website cannot read the pages through DNS rebinding.
    server.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost", *allowed_hosts]
    _accept_prefix(server, prefix)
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
        url = _without_prefix(path or "/", prefix) + (search or "")
        screen = render_screen(query_cache, url, wait=ctx.triggered_id == "prepared")
        return to_dash(screen, url, prefix)

    @server.get("/prepare")
    def prepare() -> str:
        """Run a page's slow queries. `navigation.js` calls this, then has the page re-rendered."""
        render_screen(query_cache, _without_prefix(flask.request.args["address"], prefix))
        return ""

    @server.get("/download/<panel>.<any(csv, json):kind>")
    def download(panel: str, kind: str) -> flask.Response:
        return _download(query_cache, panel, kind, flask.request.args.to_dict())

    scripts = " ".join(app.csp_hashes())

    @server.after_request
    def add_security_headers(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self' data:; script-src 'self' {scripts}; "
            "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
        )
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app


def _without_prefix(path: str, prefix: str) -> str:
    return path.removeprefix(prefix) or "/" if f"{path}/".startswith(f"{prefix}/") else path


def _accept_prefix(server: flask.Flask, prefix: str) -> None:
    """Answer with or without the prefix, since some proxies remove it and others do not."""
    answer = server.wsgi_app

    def strip_and_answer(environ: dict[str, Any], start_response: Any) -> Any:
        environ["PATH_INFO"] = _without_prefix(environ["PATH_INFO"], prefix)
        return answer(environ, start_response)

    server.wsgi_app = strip_and_answer  # type: ignore[method-assign]


def _download(
    query_cache: QueryCache, name: str, kind: str, state: dict[str, str]
) -> flask.Response:
    """Return all rows of a panel as a CSV or JSON file, not only those on the current page."""
    page = all_pages().get(state.pop("from", "").strip("/")) or flask.abort(404)
    panel = {panel.name: panel for panel in page.panels}.get(name) or flask.abort(404)
    try:
        with query_cache.session() as session:
            view = PageView(page, state, session, build_url).with_defaults()
            rows = session.fetch(view.statement(panel) or flask.abort(404)).rows
    except SigmartError as error:
        return flask.Response(str(error), status=400, mimetype="text/plain")
    write, mimetype = _DOWNLOADS[kind]
    cut = f"-first-{len(rows.values)}-rows" if rows.is_cut else ""
    disposition = f'attachment; filename="{page.path or "overview"}-{panel.name}{cut}.{kind}"'
    return flask.Response(
        write(rows), mimetype=mimetype, headers={"Content-Disposition": disposition}
    )
