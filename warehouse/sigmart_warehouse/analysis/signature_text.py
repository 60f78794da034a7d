"""Renders the `api` rows of one signature as Python text."""

from sigmart_warehouse.core.formats import Record


def format_signature(name: str, rows: list[Record]) -> str:
    """Write a signature as it would appear in a stub file."""
    parts, previous = [], None
    for row in rows:
        kind = row["kind"]
        if previous == "positional_only" and kind != previous:
            parts.append("/")
        if kind == "keyword_only" and previous not in (kind, "var_positional"):
            parts.append("*")
        if row["param"] or kind:
            parts.append(_format_param(row))
        previous = kind
    parts += ["/"] * (previous == "positional_only")
    returns, kind = rows[0]["return_type"], rows[0]["callable_kind"]
    if kind == "property":
        return f"{name}: {returns}" if returns else name
    return f"{name}({', '.join(parts)})" + (f" -> {returns}" if returns and kind != "class" else "")


def _format_param(row: Record) -> str:
    text = {"var_positional": "*", "var_keyword": "**"}.get(row["kind"], "") + (row["param"] or "?")
    if row["annotation"]:
        text += f": {row['annotation']}"
    if row["has_default"]:
        text += (" = " if row["annotation"] else "=") + (row["value"] or "...")
    return text
