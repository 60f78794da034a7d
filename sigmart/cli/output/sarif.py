"""`impact` findings as a SARIF 2.1.0 log, for code-scanning services and editors."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sigmart.cli.output.impact_reports import located_message, merge_causes
from sigmart_warehouse.analysis.findings import IMPACT_CHANGES, ImpactFinding
from sigmart_warehouse.schema.sql_catalog import sql_files

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"breaking": "error", "likely": "warning", "silent": "warning", "info": "note"}
_PROPERTIES = ("severity", "name", "param", "old", "new", "keep", "cell", "cell_line")


def to_sarif(
    findings: Sequence[ImpactFinding], problems: Sequence[str], is_complete: bool = True
) -> str:
    """Render findings and warnings as a SARIF log. `is_complete` if every library was checked."""
    findings = merge_causes(findings)
    kinds = sorted({finding.change for finding in findings})
    notifications = [{"level": "warning", "message": _message(problem)} for problem in problems]
    run = {
        "tool": {"driver": {"name": "sigmart", "rules": list(map(_rule, kinds))}},
        "invocations": [
            {"executionSuccessful": is_complete, "toolExecutionNotifications": notifications}
        ],
        "results": [_result(finding, kinds.index(finding.change)) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(kind: str) -> dict[str, Any]:
    summary = IMPACT_CHANGES.get(kind) or next(
        file.summary for file in sql_files().values() if file.fields.get("rule") == kind
    )
    short, full = _message(summary.partition(". ")[0].rstrip(".") + "."), _message(summary)
    # GitHub's code scanning requires all three.
    return {"id": kind, "shortDescription": short, "fullDescription": full, "help": full}


def _result(finding: ImpactFinding, rule_index: int) -> dict[str, Any]:
    path = Path(finding.file)
    location = {
        "artifactLocation": {
            "uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
        },
        "region": {"startLine": finding.line, "endLine": finding.end_line},
    }
    return {
        "ruleId": finding.change,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.section],
        "message": _message(located_message(finding)),
        "locations": [{"physicalLocation": location}],
        "properties": {
            key: value for key in _PROPERTIES if (value := getattr(finding, key)) is not None
        },
    }


def _message(text: str) -> dict[str, str]:
    """Square brackets would start a link, and braces a placeholder."""
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
