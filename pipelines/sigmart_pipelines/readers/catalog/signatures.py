"""Builds a catalog's signatures, and repairs the damage that scraping a page does to them."""

import keyword
import re
from collections import Counter
from collections.abc import Collection

from sigmart_pipelines.readers.catalog.parameters import RawParam
from sigmart_pipelines.readers.catalog.shapes import CatalogRecord
from sigmart_pipelines.readers.records import UNKNOWN_DEFAULT, Param, ParamKind, Signature
from sigmart_pipelines.readers.syntax.annotations import modernize_annotation
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of
from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import (
    default_from_text,
    is_required_marker,
    parse_expression,
)

Repairs = list[tuple[str, str]]  # code and message

_RETURN_ARROW = re.compile(r"\)\s*(?:->|→)")
_SPACED_MINUS = re.compile(r"(?:^|[(\[,])\s*-\s+[\w.]")
# One type and a name, as in `const Tensor? bias` or `tuple[int, int] | None size`. Any other run of
# words is prose.
_TYPE = r"[\w.:]+(?:[\[(<].*[\])>])?\??"
_TYPED_NAME = re.compile(rf"(?:(?:const|unsigned)\s+)*{_TYPE}(?:\s*\|\s*{_TYPE})*\s+(\*{{0,2}}\w+)")
SKIPPED_PARAM = "bad_param"


def find_doubled_roots(full_names: Collection[str]) -> set[str]:
    """Find the libraries in which a name like `x.x.y` is a mistake for `x.y`.

    The doubled name is taken to be real if `x.x` is itself listed, or if most names have it.
    """
    roots = Counter(map(library_of, full_names))
    doubled = Counter(library_of(name) for name in full_names if _repeats_root(name))
    return {
        root
        for root, count in doubled.items()
        if f"{root}.{root}" not in full_names and (count == 1 or count <= roots[root] / 2)
    }


def _repeats_root(full_name: str) -> bool:
    return full_name.startswith(f"{library_of(full_name)}." * 2)


def repair_record(
    record: CatalogRecord, doubled_roots: set[str], is_sorted: bool = False
) -> tuple[Signature | None, Repairs]:
    """Build a record's signature, and list the repairs made.

    The signature is None if the record's text cannot be parsed. `is_sorted` means that the
    parameters are in alphabetical order, so their positions are meaningless.
    """
    repairs: Repairs = []
    full_name = _repair_name(record.full_name, record.name, doubled_roots, repairs)
    returns = None
    if not isinstance(record.params, str):
        params = _repair_params(record.params, is_sorted, repairs)
    elif parsed := parse_signature(record.params):
        params = [
            param._replace(annotation=_modernize(param.annotation)) for param in parsed.params
        ]
        returns = _modernize(parsed.return_type)
    else:
        return None, []
    return Signature(full_name, last_part(full_name), None, None, "def", params, returns), repairs


def _modernize(annotation: str | None) -> str | None:
    return annotation and modernize_annotation(annotation)


def _repair_name(full_name: str, name: object, doubled_roots: set[str], repairs: Repairs) -> str:
    root = library_of(full_name)
    if root in doubled_roots and _repeats_root(full_name):
        repairs.append(("doubled_root", f"removed the repeated package name from {full_name}"))
        full_name = full_name.removeprefix(f"{root}.")
    if isinstance(name, str) and name.isidentifier() and name != last_part(full_name):
        # Replacing the library's abbreviation throughout a catalog also corrupts names that contain
        # it.
        around = map(re.escape, last_part(full_name).split(root))
        if re.fullmatch(r"\w+".join(around), name):
            repairs.append(("spoilt_name", f"corrected {full_name} to end in {name}"))
            full_name = f"{parent_of(full_name)}.{name}"
    return full_name


def _repair_params(items: list[RawParam], is_sorted: bool, repairs: Repairs) -> list[Param]:
    params: list[Param] = []
    later_kind: ParamKind | None = None  # unknown, because the scraper may have dropped a `*`
    items = _drop_return_type(items, is_sorted, repairs)
    if is_sorted:
        items = sorted(items, key=lambda item: item.key.count("*"))
    for item in items:
        name = _repair_key(item, is_last=is_sorted or item is items[-1], repairs=repairs)
        if name in ("/", "*") and is_sorted:
            continue
        if name == "/":
            params = [param._replace(kind=param.kind or "positional_only") for param in params]
        elif name == "*":
            repairs.append(("star_marker", f"read the parameters after {item.key} as keyword-only"))
            later_kind = "keyword_only"
        elif len(name.lstrip("* ").split()) > 1:
            repairs.append((SKIPPED_PARAM, f"skipped {name[:80]!r}, which is no parameter's name"))
        elif name.startswith("*"):
            kind: ParamKind = "var_keyword" if name.startswith("**") else "var_positional"
            params.append(Param(name.lstrip("*"), kind, None, False))
            later_kind = "keyword_only" if kind == "var_positional" else later_kind
        elif name == f"arg{len(params)}" and item.has_default is None:
            params.append(Param(None, "positional_only", None, None))  # a placeholder name
        else:
            params.append(_build_param(name, item.kind or later_kind, item, repairs))
    return params


def _drop_return_type(items: list[RawParam], is_sorted: bool, repairs: Repairs) -> list[RawParam]:
    """Drop the false parameters that come from splitting `-> (Tensor a, Tensor b)` at commas."""
    for index, item in enumerate(items):
        if _find_return_arrow(item.text):
            ended = f"removed the return type from the default in {item.key}={item.text}"
            repairs.append(("return_type_in_default", ended))
            fake = items[index + 1 :]
            if is_sorted:
                fake = [item for item in items if item.text is None and item.key[:1].isupper()]
            repairs += [
                (
                    "return_type_as_param",
                    f"{item.key} was dropped, since it is part of the return type",
                )
                for item in fake
            ]
            return [item for item in items if item not in fake]
    return items


def _find_return_arrow(text: str | None) -> re.Match[str] | None:
    arrow = _RETURN_ARROW.search(text or "")
    return arrow if text and arrow and not parse_expression(text) else None


def _repair_key(item: RawParam, is_last: bool, repairs: Repairs) -> str:
    name = item.key.replace("\\", "").strip()
    if name == "null" and is_last and item.text and _is_plain_name(item.text):
        repairs.append(("null_key", f"read the entry null: {item.text} as **{item.text}"))
        return f"**{item.text}"
    if typed := _TYPED_NAME.fullmatch(name):
        repairs.append(("type_in_name", f"read {name} as the parameter {typed[1]}"))
        return typed[1]
    return name


def _is_plain_name(text: str) -> bool:
    """Return False for None or True, which may be the default of a real parameter `null`."""
    return text.isidentifier() and not keyword.iskeyword(text)


def _build_param(name: str, kind: ParamKind | None, item: RawParam, repairs: Repairs) -> Param:
    if item.text is None:
        return Param(
            name, kind, None, item.has_default, UNKNOWN_DEFAULT if item.has_default else None
        )
    text = item.text[: arrow.start()] if (arrow := _find_return_arrow(item.text)) else item.text
    if is_required_marker(text):
        repairs.append(("required_marker", f"read {name}={text} as having no default"))
        return Param(name, kind, None, False)
    default = default_from_text(text)
    if default.text != item.text:  # otherwise equal defaults share one record
        default = default._replace(text=item.text)
    if default.value_type != "str" and _SPACED_MINUS.search(text) and default.value != text:
        repairs.append(("spaced_minus", f"read the default in {name}={text} as {default.value}"))
    elif text.startswith("<"):
        reading = default.value if default.value_type == "name" else "an unknown value"
        repairs.append(("object_repr", f"read the default in {name}={text} as {reading}"))
    return Param(name, kind, None, True, default)
