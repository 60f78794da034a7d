"""Runs the app's web server on the loopback interface."""

import logging
import re
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress

from werkzeug.serving import make_server

from sigmart_dashboards.app import create_app
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home

_HOST = "127.0.0.1"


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
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0].lower()
        raise SigmartError(
            f"port {port}", f"cannot be used ({reason})", "Choose another with --port."
        ) from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # do not log every request
    with listener, suppress(KeyboardInterrupt):
        app = create_app(home, prefix, [host.lower() for host in allowed_hosts])
        server = make_server(_HOST, port, app.server, threaded=True, fd=listener.fileno())
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        on_ready(f"http://{_HOST}:{port}{prefix}/")
        server.serve_forever()
