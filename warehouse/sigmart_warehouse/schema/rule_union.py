"""Generates the macro that returns the rows of all the rules in a folder."""

import re
from collections.abc import Mapping, Sequence

from sigmart_warehouse.schema.declarations import quote_text

_BODY = re.compile(r"^CREATE OR REPLACE MACRO \w+\(([^)]*)\)\s+AS\s+TABLE\b(.*)", re.M | re.S)


def build_union_query(
    rules: Mapping[str, str], arguments: Sequence[str], texts: Mapping[str, str]
) -> str:
    """Write one query that is the union of the rules.

    `rules` maps each rule's id to its macro, and `texts` maps every SQL file's name to its text.
    DuckDB evaluates a macro again at each call. So a step that several rules call with their own
    arguments, such as `diff_params(old_id, new_id)`, becomes one shared CTE here.
    """
    listed = r",\s*".join(arguments)
    bodies = {
        name: match[2]
        for name, text in texts.items()
        if (match := _BODY.search(text)) and re.fullmatch(listed, match[1].strip())
    }
    call = re.compile(rf"\b({'|'.join(bodies)})\({listed}\)")
    steps: dict[str, str] = {}

    def share(match: re.Match[str]) -> str:
        if match[1] not in steps:
            steps[match[1]] = call.sub(share, bodies[match[1]])
        return f"shared_{match[1]}"

    selects = [
        f"SELECT {quote_text(rule)} AS rule, * FROM ({call.sub(share, bodies[macro])}\n)"
        if macro in bodies
        else f"SELECT {quote_text(rule)} AS rule, * FROM {macro}({', '.join(arguments)})"
        for rule, macro in rules.items()
    ]
    shared = ",\n".join(f"shared_{name} AS ({body}\n)" for name, body in steps.items())
    return (f"WITH {shared}\n" if steps else "") + "\nUNION ALL BY NAME\n".join(selects)
