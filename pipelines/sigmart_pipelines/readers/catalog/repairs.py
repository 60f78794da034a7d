"""Undoes what scraping a documentation page does to a signature."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from sigmart_pipelines.naming import last_part, library_of, parent_of
from sigmart_pipelines.records import Param, ParamKind, Signature
from sigmart_pipelines.values import default_from_text, parse_expression

Repairs = list[tuple[str, str]]  # code and message

_RETURN_ARROW = re.compile(r"\)\s*(?:->|→)")
_SPACED_MINUS = re.compile(r"(?:^|[(\[,])\s*-\s+[\w.]")
_REQUIRED = re.compile(r"<required\b[^>]*>")
_TYPED_NAME = re.compile(r".*[\w\])?]\s+(\*{0,2}\w+)")


def find_doubled_roots(full_names: Collection[str]) -> set[str]:
    """The libraries in which `x.x.y` is a slip. It is real where `x.x` is listed, or usual."""
    roots = Counter(map(library_of, full_names))
    doubled = Counter(library_of(name) for name in full_names if _repeats_root(name))
    return {
        root
        for root, count in doubled.items()
        if f"{root}.{root}" not in full_names and (count == 1 or count <= roots[root] / 2)
    }


def _repeats_root(full_name: str) -> bool:
    return full_name.startswith(f"{library_of(full_name)}." * 2)


def repair(
    full_name: str, name: object, params: Mapping[str, object], doubled_roots: set[str]
) -> tuple[Signature, Repairs]:
    repairs: Repairs = []
    full_name = _repair_name(full_name, name, doubled_roots, repairs)
    parameters = _repair_params(params, repairs)
    return Signature(full_name, last_part(full_name), None, None, "def", parameters), repairs


def _repair_name(full_name: str, name: object, doubled_roots: set[str], repairs: Repairs) -> str:
    root = library_of(full_name)
    if root in doubled_roots and _repeats_root(full_name):
        repairs.append(("doubled_root", f"{full_name} repeats its root"))
        full_name = full_name.removeprefix(f"{root}.")
    if isinstance(name, str) and name.isidentifier() and name != last_part(full_name):
        # A search-and-replace of the library's abbreviation also hits the middle of names.
        around = map(re.escape, last_part(full_name).split(root))
        if re.fullmatch(r"\w+".join(around), name):
            repairs.append(("spoilt_name", f"{full_name} should end in {name}"))
            full_name = f"{parent_of(full_name)}.{name}"
    return full_name


def _repair_params(entries: Mapping[str, object], repairs: Repairs) -> list[Param]:
    params: list[Param] = []
    later_kind: ParamKind | None = None  # a dropped * cannot be seen, so positional is not known
    items = list(entries.items())
    for index, (key, value) in enumerate(items):
        name = key.replace("\\", "").strip()
        text = _as_text(value)
        if name == "/":
            params = [each._replace(kind=each.kind or "positional_only") for each in params]
            continue
        if name == "*":
            repairs.append(("star_marker", f"{key} marks what follows as keyword-only"))
            later_kind = "keyword_only"
            continue
        if name == "null" and text and text.isidentifier() and index == len(items) - 1:
            repairs.append(("null_key", f"the entry null: {text} is **{text}"))
            name = f"**{text}"
        if typed := _TYPED_NAME.fullmatch(name):
            repairs.append(("type_in_name", f"{name} is the parameter {typed[1]}"))
            name = typed[1]
        if name.startswith("*"):
            kind: ParamKind = "var_keyword" if name.startswith("**") else "var_positional"
            params.append(Param(name.lstrip("*"), kind, None, False))
            later_kind = "keyword_only"
            continue
        arrow = _RETURN_ARROW.search(text) if text and not parse_expression(text) else None
        if text and arrow:
            repairs.append(("return_type_in_default", f"the signature ends within {name}={text}"))
            repairs += [
                ("return_type_as_param", f"{rest} is part of the return type")
                for rest, _ in items[index + 1 :]
            ]
            params.append(_param(name, later_kind, text, text[: arrow.start()], repairs))
            break
        params.append(_param(name, later_kind, text, text, repairs))
    return params


def _param(
    name: str, kind: ParamKind | None, spelt: str | None, text: str | None, repairs: Repairs
) -> Param:
    if text is not None and _REQUIRED.fullmatch(text):
        repairs.append(("required_marker", f"{name}={text} has no default"))
        text = None
    if text is None:
        return Param(name, kind, None, False)
    default = default_from_text(text)._replace(text=spelt)
    if default.value_type != "str" and _SPACED_MINUS.search(text) and default.value != text:
        repairs.append(("spaced_minus", f"{name}={text} is {default.value}"))
    elif text.startswith("<"):
        reading = default.value if default.value_type == "name" else "optional, of unknown value"
        repairs.append(("object_repr", f"{name}={text} is {reading}"))
    return Param(name, kind, None, True, default)


def _as_text(value: object) -> str | None:
    """Defaults should be source text, but some catalogs hold JSON values."""
    return value if value is None or isinstance(value, str) else repr(value)
