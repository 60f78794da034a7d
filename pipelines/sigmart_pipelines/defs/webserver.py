"""Runs dagster-webserver, which has no login, for this account alone."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from dagster_webserver.cli import main

from sigmart_warehouse.core.loopback import HOST, REFUSAL, is_own_client


def is_allowed(scope: dict[str, Any]) -> bool:
    """Refuse other accounts, and the websites that this account's browser has open."""
    headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
    host = f"//{headers.get('host', HOST)}"
    names = {urlsplit(address).hostname for address in (host, headers.get("origin", host))}
    return names <= {HOST, "localhost"} and is_own_client(scope["client"][1], scope["server"][1])


def _run_guarded(run: Any, app: Any, **options: Any) -> None:
    async def guarded(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan" or is_allowed(scope):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body", "body": REFUSAL})

    # A client must not be able to name another address as its own.
    run(guarded, proxy_headers=False, **options)


if __name__ == "__main__":
    uvicorn.run = partial(_run_guarded, uvicorn.run)  # Dagster has no hook for middleware
    main()  # type: ignore[no-untyped-call]
