"""Handles requests without a server."""

from werkzeug import http, security, utils


def check_hash():
    return security.generate_password_hash("x").partition(":")[0]


def check_cookie():
    return http.dump_cookie("a", "b")


def check_redirect():
    return utils.redirect("/a").status_code


def check_join():
    from werkzeug.wsgi import get_host

    return get_host({"HTTP_HOST": "a", "wsgi.url_scheme": "http"})


def check_dates():
    return http.http_date(0)


def check_quote():
    return http.quote_header_value("a b", allow_token=False)
