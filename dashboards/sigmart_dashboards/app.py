"""The Flask app: one route for the pages, and one for the downloads."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import flask

from sigmart_dashboards.framework.declarations import ONE_RELEASE, Page
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.queries import SCOPE, State
from sigmart_dashboards.framework.query_cache import QueryCache, QuerySession
from sigmart_dashboards.framework.scope import NotLoaded
from sigmart_dashboards.framework.templates import TEMPLATES
from sigmart_dashboards.framework.views import PageView
from sigmart_dashboards.pages import all_pages, resolve_url
from sigmart_warehouse.core import formats
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home

_DOWNLOADS = {"csv": (formats.to_csv, "text/csv"), "json": (formats.to_json, "application/json")}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Accel-Buffering": "no",  # so that nginx passes on each panel as soon as it is drawn
}
_FAILED = (
    '<p class="notice failure done" role="alert">'
    "The rest of this page failed. The server's terminal shows why.</p>"
)


def create_app(home: Home, prefix: str = "", allowed_hosts: Sequence[str] = ()) -> flask.Flask:
    """Create the app that serves the pages of one home, at a path such as /sigmart."""
    cache = QueryCache(home)
    app = flask.Flask("sigmart_dashboards")
    # Reject other host names, so that a website cannot read the pages through DNS rebinding.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost", *allowed_hosts]
    _accept_prefix(app, prefix)

    def url(path: str, state: State | None = None) -> str:
        return prefix + build_url(path, state or {})

    @app.get("/", defaults={"path": ""})
    @app.get("/<path:path>")
    def show(path: str) -> flask.Response:
        page, state = resolve_url(f"/{path}?{flask.request.query_string.decode(errors='replace')}")
        with ExitStack() as stack:
            session = stack.enter_context(QuerySession(cache))
            view, error, status = None, None, 200 if page else 404
            try:
                view = PageView.open(page, state, session, url) if page else None
            except SigmartError as raised:
                error, status = raised, 404 if isinstance(raised, NotLoaded) else 200
            # The page is streamed, so that a slow diff or audit does not hold up the other panels.
            html = TEMPLATES.get_template("app.html").generate(
                page=page,
                view=view,
                error=error,
                is_missing=status == 404,
                menu=_menu(view),
                url=url,
            )
            response = flask.Response(_end_visibly(html), status)
            response.call_on_close(stack.pop_all().close)
        return response

    @app.get("/download/<name>.<any(csv, json):kind>")
    def download(name: str, kind: str) -> flask.Response:
        """Return all rows of a panel, and not only those on the current page."""
        path, query = flask.request.args.get("from", ""), flask.request.query_string
        page, state = resolve_url(f"{path}?{query.decode(errors='replace')}")
        page = page or flask.abort(404)
        panel = {panel.name: panel for panel in page.panels}.get(name) or flask.abort(404)
        with QuerySession(cache) as session:
            loaded = PageView.open(page, state, session, url).load(panel) or flask.abort(404)
        if loaded.error:
            raise loaded.error
        write, mimetype = _DOWNLOADS[kind]
        cut = f"-first-{loaded.total}-rows" if loaded.is_cut else ""
        disposition = f'attachment; filename="{page.path or "overview"}-{name}{cut}.{kind}"'
        content = write(formats.Rows(loaded.frame.columns, loaded.frame.rows()))
        return flask.Response(
            content, mimetype=mimetype, headers={"Content-Disposition": disposition}
        )

    @app.errorhandler(SigmartError)
    def refuse(error: SigmartError) -> flask.Response:
        return flask.Response(str(error), status=400, mimetype="text/plain")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _end_visibly(html: Iterator[str]) -> Iterator[str]:
    """Say so if a page fails after its status was sent, or it would seem to be still loading."""
    try:
        yield from html
    except Exception:
        yield _FAILED
        raise


def _menu(view: PageView | None) -> Iterator[tuple[Page, State]]:
    """Each link keeps the library, and the release too if both pages show one release."""
    state = {} if not view else view.full_state if view.page.parent else view.state
    has_release = view and view.page.scope == ONE_RELEASE
    for page in all_pages().values():
        if page.menu:
            keys = SCOPE if has_release and page.scope == ONE_RELEASE else SCOPE[:1]
            kept = {key: state[key] for key in keys if key in state and key in page.keys}
            yield page, {} if page.opens_on_all else kept


def _accept_prefix(app: flask.Flask, prefix: str) -> None:
    """Answer with or without the prefix, since some proxies remove it and others do not."""
    answer = app.wsgi_app

    def strip_and_answer(environ: dict[str, Any], start_response: Any) -> Any:
        if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix) or "/"
        return answer(environ, start_response)

    app.wsgi_app = strip_and_answer  # type: ignore[method-assign]
