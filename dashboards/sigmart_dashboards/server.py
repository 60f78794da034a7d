"""Runs the app's web server on the loopback interface."""

import logging
import re
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import flask
from werkzeug.serving import make_server

from sigmart_dashboards.app import create_app
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.loopback import HOST, REFUSAL, is_own_client, listen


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
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        on_ready(f"http://{HOST}:{port}{prefix}/")
        server.serve_forever()


def _refuse_other_accounts(port: int) -> flask.Response | None:
    if is_own_client(flask.request.environ["REMOTE_PORT"], port):
        return None
    return flask.Response(REFUSAL, status=403, mimetype="text/plain")
