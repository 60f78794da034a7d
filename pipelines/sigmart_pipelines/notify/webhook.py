"""Posts JSON to a webhook. Its URL is a secret, so it appears in no log, message or traceback."""

from urllib.parse import quote

from sigmart_pipelines.sources.index.request_logs import suppress_request_logs

BACKOFF_SECONDS = 2.0
_RETRIES = 2
_RETRY_STATUSES = (408, 429, *range(500, 600))
_TIMEOUT_SECONDS = (7, 20)  # to connect, and to answer


def post(address: str, payload: object, key: str) -> str | None:
    """Deliver the payload. Return None on success, or else the reason for the failure.

    `key` is sent as the Idempotency-Key header, so that the receiver can detect duplicates.
    """
    import requests
    from requests.adapters import HTTPAdapter
    from urllib3.util import Retry

    retry = Retry(
        total=_RETRIES,
        read=False,  # the request was sent, so it may have arrived
        allowed_methods=["POST"],
        status_forcelist=_RETRY_STATUSES,
        backoff_factor=BACKOFF_SECONDS,
        respect_retry_after_header=False,  # the next run tries again, so do not hold up this one
        raise_on_status=False,
    )
    try:
        with requests.Session() as session, suppress_request_logs():
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            status = session.post(
                address,
                json=payload,
                headers={"Idempotency-Key": quote(key.replace(" ", "-"))},
                timeout=_TIMEOUT_SECONDS,
                allow_redirects=False,
            ).status_code
    except (OSError, ValueError) as error:
        return type(error).__name__  # the error's message may contain the URL
    return None if 200 <= status < 300 else f"HTTP {status}"
