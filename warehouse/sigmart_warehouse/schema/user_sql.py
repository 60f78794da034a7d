"""Parses the users' own SQL files, which have the same form as those in sql/."""

import re
from dataclasses import replace
from pathlib import PurePath

from sigmart_warehouse.schema.sql_catalog import SqlFile, parse_sql_file

_CREATE = re.compile(r"^\s*create\s+(?:or\s+replace\s+)?(?:macro|function)\s+", re.I | re.M)
_BODY = re.compile(r"\s*(\(.*?\))\s*as\b\s*(table\b)?", re.IGNORECASE | re.DOTALL)


def is_sql_path(path: str) -> bool:
    """Whether a user's file holds SQL. Any other holds concepts."""
    return path.lower().endswith(".sql")


def parse_user_sql(path: str, text: str) -> SqlFile:
    """Parse a file as an audit rule if its header has `rule:`, and otherwise as an analysis."""
    text = re.sub(r";(\s|--[^\n]*)*\Z", "", text.strip())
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
