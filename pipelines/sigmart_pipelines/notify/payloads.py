"""Shapes a summary for the service behind a webhook, which is recognized by its host."""

import html
from typing import Any
from urllib.parse import urlsplit

_DISCORD_HOSTS = (".discord.com", ".discordapp.com")
_DISCORD_LENGTH = 1900  # its limit is 2,000 characters
_TEAMS_HOSTS = (".logic.azure.com", ".powerplatform.com", ".webhook.office.com")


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
