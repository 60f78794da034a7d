"""Parses the users' own SQL files, which have the same form as those in sql/."""

import re
from dataclasses import replace
from pathlib import PurePath

from sigmart_warehouse.schema.sql_catalog import SqlFile, parse_sql_file

_CREATE = re.compile(r"^\s*create\s+(?:or\s+replace\s+)?(?:macro|function)\s+", re.I | re.M)
_BODY = re.compile(r"\s*(\(.*?\))\s*as\b\s*(table\b)?", re.IGNORECASE | re.DOTALL)
_OPENING_COMMENTS = re.compile(r"(?:\s*(?:--[^\n]*|/\*.*?\*/))+", re.DOTALL)
_COMMENT_MARKS = re.compile(r"^\s*(?:--+|/?\*+/?)?|\*+/\s*$")
_RULE_FIELD = re.compile(r"^(rule(?=\s*:\s*[\w-]+$)|remedy)\s*:\s*", re.IGNORECASE)


def is_sql_path(path: str) -> bool:
    """Whether a user's file holds SQL. Any other holds concepts."""
    return path.lower().endswith(".sql")


def parse_user_sql(path: str, text: str) -> SqlFile:
    """Parse a file as an audit rule if its header has `rule:`, and otherwise as an analysis."""
    text = re.sub(r";(\s|--[^\n]*)*\Z", "", _normalize_header(text.strip()))
    if create := _CREATE.search(text):
        # The catalog expects the spelling of the shipped files.
        rest = _BODY.sub(
            lambda match: f"{match[1]} AS {'TABLE' if match[2] else ''}", text[create.end() :], 1
        )
        text = f"{text[: create.start()]}CREATE OR REPLACE MACRO {rest}"
    file = parse_sql_file(PurePath(PurePath(path).name), text)
    fields = {key: value for key, value in file.fields.items() if key != "stored"}
    folder = "audits" if "rule" in fields else "analyses"
    return replace(file, folder=folder, path=path, fields=fields)


def _normalize_header(text: str) -> str:
    """Rewrite the opening comments in the form of the shipped files, so that no rule is missed."""
    if not (header := _OPENING_COMMENTS.match(text)):
        return text
    lines = (_COMMENT_MARKS.sub("", line).strip() for line in header[0].splitlines())
    lines = (_RULE_FIELD.sub(lambda match: f"{match[1].lower()}: ", line) for line in lines)
    return "".join(f"-- {line}\n" for line in lines if line) + text[header.end() :].lstrip()
