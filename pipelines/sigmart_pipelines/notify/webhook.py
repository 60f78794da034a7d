"""Posts a summary to a webhook, in the shape that the service at its host expects.

The URL is a secret, so it appears in no log, message or traceback.
"""

import html
from typing import Any
from urllib.parse import quote, urlsplit

from sigmart_pipelines.sources.index.request_logs import suppress_request_logs

_DISCORD_HOSTS = (".discord.com", ".discordapp.com")
_DISCORD_LENGTH = 1900  # its limit is 2,000 characters
_TEAMS_HOSTS = (".logic.azure.com", ".powerplatform.com", ".webhook.office.com")
BACKOFF_SECONDS = 2.0
_RETRIES = 2
_RETRY_STATUSES = (408, 429, *range(500, 600))
_TIMEOUT_SECONDS = (7, 20)  # to connect, and to answer


def build_payload(address: str, text: str, facts: dict[str, Any]) -> dict[str, Any]:
    """Build the JSON to post. A default's text comes from a stranger, so it is never markup."""
    try:
        parts = urlsplit(address)
    except ValueError:  # posting reports it
        parts = urlsplit("")
    host = f".{parts.hostname}"
    # Slack and Google Chat read <...> as a link or a mention.
    payload: dict[str, Any] = {"text": html.escape(text, quote=False)}
    if host == ".chat.googleapis.com":  # it refuses any other key
        return payload
    if host.endswith(_DISCORD_HOSTS) and not parts.path.rstrip("/").endswith("/slack"):
        quoted = text.replace("`", "'")[:_DISCORD_LENGTH]
        return {"content": f"```\n{quoted}\n```", "allowed_mentions": {"parse": []}}
    if host.endswith(_TEAMS_HOSTS):
        payload |= {"type": "message", "attachments": [_adaptive_card(text)]}
    return payload | facts


def _adaptive_card(text: str) -> dict[str, Any]:
    lines = [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]}
        for line in text.splitlines()
    ]
    return {
        "contentType": "application/vnd.microsoft.card.adaptive",
        "content": {"type": "AdaptiveCard", "version": "1.2", "body": lines},
    }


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
