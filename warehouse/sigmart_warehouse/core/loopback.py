"""What keeps a server that has no login to the user who started it."""

import os
import socket
from pathlib import Path

from sigmart_warehouse.core.errors import SigmartError

HOST = "127.0.0.1"
REFUSAL = b"This server answers only the account that started it, on this machine."
_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
_ATTEMPTS = 3  # the kernel may skip a row while other sockets open and close


def listen(port: int) -> socket.socket:
    """Bind a port on the loopback interface."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = f"cannot be used ({os.strerror(error.errno or 0).lower()})"
        raise SigmartError(f"port {port}", cause, "Choose another with --port.") from error


def is_own_client(client_port: int, server_port: int) -> bool:
    """Whether a local connection comes from this account or from root.

    Only Linux lists the owners of sockets. Where the server's own are not listed, all are let in.
    """
    is_listed = False
    for _ in range(_ATTEMPTS):
        sockets = _open_sockets()
        if owners := {uid for *ports, uid in sockets if ports == [client_port, server_port]}:
            return owners <= {os.geteuid(), 0}
        is_listed |= any(port == server_port for port, _, _ in sockets)
    return not is_listed


def _open_sockets() -> list[tuple[int, int, int]]:
    """List the local port, the remote port and the owner of each TCP socket."""
    tables = (table.read_text().splitlines()[1:] for table in _TABLES if os.access(table, os.R_OK))
    rows = (line.split() for lines in tables for line in lines)
    # A closed socket has no inode, and is listed as root's.
    return [
        (int(row[1][-4:], 16), int(row[2][-4:], 16), int(row[7])) for row in rows if int(row[9])
    ]
