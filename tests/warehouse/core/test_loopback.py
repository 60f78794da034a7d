import os
import socket
import sys

import pytest

from sigmart_warehouse.core.loopback import HOST, is_own_client, listen

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the owners")


def test_an_open_connection_of_this_account_is_let_in():
    with listen(0) as server:
        port = server.getsockname()[1]
        with socket.create_connection((HOST, port)) as client:
            client_port = client.getsockname()[1]
            assert is_own_client(client_port, port)
        assert not is_own_client(client_port, port)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_another_account_is_refused():
    os.seteuid(65534)
    try:
        client = socket.socket()
    finally:
        os.seteuid(0)
    with client, listen(0) as server:
        client.connect(server.getsockname())
        assert not is_own_client(client.getsockname()[1], server.getsockname()[1])
