"""An S3 server on loopback that can be made to fail."""

import logging
import os
import socket
import struct
import threading
import urllib.request
from contextlib import contextmanager

from moto.server import create_backend_app
from werkzeug.serving import make_server


class FlakyS3:
    def __init__(self):
        self.failures = 0  # so many requests get a 503
        self.lost_answers = 0  # so many writes are done, and then answered with a 500
        self.conflicts = 0  # so many writes meet another, which then comes to nothing
        self.resets = 0  # so many writes are done, and then the connection breaks
        self.is_elsewhere = False  # as a bucket in another region is
        self._app = create_backend_app("s3")
        self._lock = threading.Lock()  # moto's create-if-absent is not atomic
        self.server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        self.endpoint = f"http://127.0.0.1:{self.server.server_port}"

    @property
    def environment(self):
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ENDPOINT_URL_S3": self.endpoint,
            "AWS_ACCESS_KEY_ID": "dummy-id",
            "AWS_SECRET_ACCESS_KEY": "dummy-key",
            "AWS_SESSION_TOKEN": "dummy-token",
            "AWS_REGION": "us-east-1",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }

    def new_lake(self):
        bucket = f"lake-{os.urandom(4).hex()}"
        urllib.request.urlopen(urllib.request.Request(f"{self.endpoint}/{bucket}", method="PUT"))
        return f"s3://{bucket}/team"

    def _answer(self, request, start):
        with self._lock:
            if self.failures:
                self.failures -= 1
                start("503 Slow Down", [])
            elif self.is_elsewhere:
                start("301 Moved Permanently", [])
            elif self.conflicts and request["REQUEST_METHOD"] == "PUT":
                self.conflicts -= 1
                start("409 Conflict", [])
            elif self.resets and request["REQUEST_METHOD"] == "PUT":
                self.resets -= 1
                list(self._app(request, lambda *ignored: None))
                _reset(request["werkzeug.socket"])
            elif self.lost_answers and request["REQUEST_METHOD"] == "PUT":
                self.lost_answers -= 1
                list(self._app(request, lambda *ignored: None))
                start("500 Internal Error", [])
            else:
                return self._app(request, start)
        return []


def _reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    os.close(connection.detach())
    raise ConnectionResetError


@contextmanager
def flaky_s3():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    s3 = FlakyS3()
    threading.Thread(target=s3.server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield s3
    finally:
        s3.server.shutdown()
