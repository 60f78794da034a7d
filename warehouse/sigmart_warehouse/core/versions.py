"""Release numbers as text that sorts and compares by PEP 440, also in plain SQL."""

from functools import cache

from sigmart_warehouse.core.errors import SigmartError

NO_VERSION = ""  # as an input's version, it overrides the version that the input states


def _number(value: int) -> str:
    # A length prefix makes numbers of any size sort as text.
    digits = str(value)
    return chr(ord("a") + len(digits) - 1) + digits


@cache
def version_key(version: str) -> str:
    """Encode a version as text that sorts by PEP 440 and is equal for `1.11` and `1.11.0`."""
    from packaging.version import InvalidVersion, Version

    try:
        parsed = Version(version)
    except InvalidVersion:
        raise SigmartError(
            version, "not a PEP 440 version", "Write it like 1.11, 2.0.0rc1 or 3.1.dev0."
        ) from None
    release = list(parsed.release)
    while release and release[-1] == 0:
        release.pop()
    if parsed.pre:
        pre = "1" + parsed.pre[0][0] + _number(parsed.pre[1])
    else:
        pre = "0" if parsed.dev is not None and parsed.post is None else "2"
    local = (parsed.local or "").split(".")
    return "-".join(
        [
            _number(parsed.epoch),
            ".".join(map(_number, release)),
            pre,
            "0" if parsed.post is None else "1" + _number(parsed.post),
            "1" if parsed.dev is None else "0" + _number(parsed.dev),
            ".".join("~" + _number(int(part)) if part.isdigit() else part for part in local),
        ]
    )
