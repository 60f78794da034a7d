"""Runs the app's web server on the loopback interface."""

import logging
import re
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import flask
import pyarrow  # noqa: F401 (DuckDB would import it during the first query)
from werkzeug.serving import make_server

from sigmart_dashboards.app import create_app
from sigmart_dashboards.framework.templates import TEMPLATES
from sigmart_dashboards.pages import all_pages
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.loopback import HOST, REFUSAL, is_own_client, listen
from sigmart_warehouse.schema.sql_catalog import sql_files


def serve(
    home: Home,
    port: int,
    on_ready: Callable[[str], None],
    prefix: str = "",
    allowed_hosts: Sequence[str] = (),
) -> None:
    """Serve the dashboard until interrupted. Call `on_ready` with its URL once it listens."""
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w-][\w.-]*)*", prefix, re.ASCII):
        raise SigmartError(prefix, "not a path prefix", "Write it like /sigmart.")
    for host in allowed_hosts:
        if not re.fullmatch(r"[\w.-]+(:\d+)?", host):
            raise SigmartError(host, "not a host name", "Write it like apis.example.com.")
    # Bind the socket here, because Werkzeug exits the process if the port is in use.
    listener = listen(port)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # do not log every request
    with listener, suppress(KeyboardInterrupt):
        app = create_app(home, prefix, [host.lower() for host in allowed_hosts])
        if not (prefix or allowed_hosts):  # a proxy has an account of its own, and a login
            app.before_request(partial(_refuse_other_accounts, port))
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        _load_code()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        on_ready(f"http://{HOST}:{port}{prefix}/")
        server.serve_forever()


def _load_code() -> None:
    """Import and compile what every page needs, so that the first visitor does not wait for it."""
    all_pages()
    sql_files()
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)


def _refuse_other_accounts(port: int) -> flask.Response | None:
    if is_own_client(flask.request.environ["REMOTE_PORT"], port):
        return None
    return flask.Response(REFUSAL, status=403, mimetype="text/plain")
