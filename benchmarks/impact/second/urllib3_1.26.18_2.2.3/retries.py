"""Settings of an HTTP client. No request is sent."""

import urllib3
from urllib3.util import Retry, Timeout, parse_url

POLICY = {"total": 3, "method_whitelist": ["GET"]}


def check_policy():
    return Retry(**POLICY).total  # ?


def check_policy_modern():
    return Retry(3, allowed_methods=["GET"]).total  # ?


def check_methods():
    return len(Retry.DEFAULT_METHOD_WHITELIST)  # ?


def check_timeout():
    return Timeout(connect=1, read=2).read_timeout  # ?


def check_url():
    return parse_url("http://a.invalid/b").path  # ?


def check_response():
    return urllib3.HTTPResponse(b"a", strict=0).data  # ?


def check_warning():
    from urllib3.exceptions import SNIMissingWarning  # ?

    return SNIMissingWarning.__name__


def check_ciphers():
    return len(urllib3.util.ssl_.DEFAULT_CIPHERS) > 0  # ?
