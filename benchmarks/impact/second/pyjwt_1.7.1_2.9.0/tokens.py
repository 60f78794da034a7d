"""Signing tokens."""

import jwt

TOKEN = jwt.encode({"a": 1}, "key")


def check_decode():
    return jwt.decode(TOKEN, "key", algorithms=["HS256"])  # ?


def check_header():
    return jwt.get_unverified_header(TOKEN)["alg"]  # ?


def check_expired():
    return jwt.ExpiredSignature.__name__  # ?


def check_audience():
    from jwt.exceptions import InvalidAudience  # ?

    return InvalidAudience.__name__
