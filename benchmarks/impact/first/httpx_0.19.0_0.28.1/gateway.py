"""A client for a billing service, answered in memory."""

import asyncio

import httpx
from httpx import Client as Session


def answer(request):
    if request.url.path == "/old":
        return httpx.Response(302, headers={"location": "/new"})
    return httpx.Response(200, json={"path": request.url.path})


OPTIONS = {"transport": httpx.MockTransport(answer), "base_url": "http://billing.invalid"}


class Billing(httpx.Client):
    def __init__(self):
        super().__init__(proxies=None, **OPTIONS)  # ? subclass


class Gateway:
    def __init__(self, session: "httpx.Client"):
        self.session = session

    def ping(self):
        return self.session.get("/new", allow_redirects=False).status_code  # ? ping

    def send(self):
        return self.session.post("/new", json={"a": 1}).status_code  # ? send


def check_subclass():
    return Billing().is_closed


def check_ping():
    return Gateway(Session(**OPTIONS)).ping()


def check_send():
    return Gateway(Session(**OPTIONS)).send()


def check_redirect():
    with Session(**OPTIONS) as session:
        return session.get("/old").status_code  # ?


def check_app():
    return Session(app=None).is_closed  # ?


def check_async():
    async def fetch():
        async with httpx.AsyncClient(**OPTIONS) as session:
            reply = await session.head("/new", allow_redirects=True)  # ?
            return reply.status_code

    return asyncio.run(fetch())


def check_limits():
    return httpx.Limits(max_connections=3).max_connections  # ?


def check_timeout():
    return httpx.Timeout(2.0, connect=1.0).read  # ?


def check_headers():
    return httpx.Headers({"a": "1"}).get("a")  # ?


def check_proxy():
    return str(httpx.Proxy("http://proxy.invalid", mode="DEFAULT").url)  # ?


def check_json():
    return Session(**OPTIONS).get("/new").json()  # ?
