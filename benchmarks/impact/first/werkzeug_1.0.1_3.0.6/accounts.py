"""Accounts of a small web site."""

import werkzeug.security as security
from werkzeug import datastructures, http, urls, utils
from werkzeug.security import generate_password_hash as make_hash
from werkzeug.test import EnvironBuilder
from werkzeug.wrappers import Request, Response


def describe(hashed):
    method, salt, _ = hashed.split("$")
    return method, len(salt)


def request() -> Request:
    return Request(EnvironBuilder(path="/a", query_string="q=1").get_environ())


def check_hash():
    return describe(make_hash("secret"))  # ?


def check_hash_with_method():
    return describe(make_hash("secret", "pbkdf2:sha256:10"))  # ?


def check_hash_kept():
    options = dict(method="pbkdf2:sha256:10")
    options["salt_length"] = 8
    return describe(make_hash("secret", **options))  # ?


def check_compare():
    return security.safe_str_cmp("a", "a")  # ?


def check_quote():
    return urls.url_quote("a b")  # ?


def check_encode():
    from werkzeug.urls import url_encode  # ?

    return url_encode({"a": 1})


def check_escape():
    return utils.escape("<")  # ?


def check_file_name():
    return utils.secure_filename("../a b.txt")  # ?


def check_cookie():
    return http.dump_cookie("a", "b", charset="utf-8")  # ?


def check_options():
    return http.parse_options_header("text/html; a=b", multiple=False)  # ?


def check_arguments():
    return request().args.get("q")  # ?


def check_charset():
    return request().url_charset  # ?


def check_response():
    response = Response("hello", status=201)
    response.set_cookie("a", "b")  # ?
    return response.status_code


def check_headers():
    headers = datastructures.Headers([("a", "b")])
    return headers.get("a", as_bytes=True)  # ?


def check_has_key():
    return datastructures.Headers([("a", "b")]).has_key("a")  # ?


def check_base_class():
    from werkzeug.wrappers import BaseResponse  # ?

    return BaseResponse("a").status_code


def check_fallback():
    try:
        from werkzeug.urls import url_unquote as unquote  # ?
    except ImportError:
        from urllib.parse import unquote
    return unquote("a%20b")
