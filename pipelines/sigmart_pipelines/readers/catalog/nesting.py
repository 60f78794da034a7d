"""Finds the callables in a catalog, however it nests them by version, module and class.

An object with parameters is a callable. Each key above it is a version, a part of its name, or the
name of a field that only holds things, such as `members`.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeGuard

from sigmart_pipelines.readers.catalog.parameters import is_details
from sigmart_pipelines.readers.syntax.naming import last_part, library_of

Fields = dict[str, Any]

_PARAMS_KEYS = ("params", "parameters", "args_list", "signature", "args", "arguments")
_FULL_NAME_KEYS = ("full_name", "full_name:", "qname", "qualified_name")
_SCOPE_KEYS = ("package", "library", "module", "class")
_HOLDER = re.compile(
    r"(?:\w+_)?(?:apis?|callables|children|classes|contents|data|definitions|entries|exports"
    r"|functions|items|libraries|members|(?:class|static)?methods|(?:sub)?modules|names|objects"
    r"|overloads|packages|properties|records|releases|signatures|symbols|versions)",
    re.IGNORECASE,
)
_CLASS_KIND = re.compile(r"\w*class|\w*model|enum|exception|protocol")
_VERSION = re.compile(r"v?(\d+(?:\.\d+)+(?:[.+-]?[a-z][\w.]*)?)")
_MAX_DEPTH = 40


class Place(NamedTuple):
    """What the keys and objects above a value say about it."""

    name: str = ""
    version: str | None = None
    field: str | None = None  # the nearest key, if that is no part of the name
    is_named: bool = False  # the nearest key is the value's own name
    depth: int = 0


class Found(NamedTuple):
    """A callable or a class. Any other entry without `params` is one that is not understood."""

    full_name: str
    version: str | None
    fields: Fields
    params: list[Any]  # each list of parameters that it has, as written
    kind: str | None = None


def is_dotted(name: object) -> TypeGuard[str]:
    """Return whether the value is a name such as `a.b`."""
    return isinstance(name, str) and "." in name and _is_name(name)


def _is_name(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and all(map(str.isidentifier, name.split(".")))


def find_entries(value: Any, place: Place) -> list[Found]:
    """Find the callables and classes in a JSON value."""
    if place.depth > _MAX_DEPTH:
        return []
    if isinstance(value, dict):
        return _search_object(value, place)
    if place.is_named and _is_bare_params(value, place):
        return [Found(place.name, place.version, {}, [value])]
    if isinstance(value, list):
        inner = place._replace(depth=place.depth + 1, is_named=False)
        is_overloads = place.is_named and not any(map(_own_name, value))
        return _search_each((item, inner._replace(is_named=is_overloads)) for item in value)
    if place.field == "classes" and is_dotted(value):
        return [Found(value, place.version, {}, [], "class")]
    return []


def _is_bare_params(value: object, place: Place) -> bool:
    """Return whether a name's value is just its signature, or the names of its parameters."""
    if isinstance(value, str):
        return value.removeprefix("def ").startswith(("(", f"{last_part(place.name)}("))
    is_list = isinstance(value, list) and not any(isinstance(item, dict) for item in value)
    return is_list and place.depth == 1 and "." in place.name


def _search_each(children: Iterator[tuple[Any, Place]]) -> list[Found]:
    """Search the items of a collection. If any is a callable, report those that hold nothing."""
    found, missed = [], []
    for value, place in children:
        if entries := find_entries(value, place):
            found += entries
        elif not place.is_named or ("." in place.name and isinstance(value, dict)):
            name = _own_name(value) or (place.name if place.is_named else "")
            missed.append(Found(name, place.version, {}, []))
    return found + missed if any(entry.params for entry in found) else found


def _search_object(fields: Fields, place: Place) -> list[Found]:
    params = [fields[key] for key in _PARAMS_KEYS if _is_params(fields.get(key))]
    name, version = _full_name(fields, place), _stated_version(fields, place, bool(params))
    kind = _kind_of(fields, place)
    is_described = bool(params or kind or name != place.name)
    inner = Place(name, version, depth=place.depth + 1)
    if is_described:
        held = {
            key: value
            for key, value in fields.items()
            if isinstance(value, dict | list) and not (key in _PARAMS_KEYS and _is_params(value))
        }
        found = [
            entry
            for key, value in held.items()
            for entry in find_entries(value, _enter(inner, key, value, is_field=True))
        ]
    else:
        found = _search_mapping(fields, inner)
    if not params and not found and kind != "class" and objects_in(fields.get("attributes")):
        # Catalogs of operators call their parameters so. Those of a class are not its parameters.
        params = [fields["attributes"]]
    if params or kind in ("class", "function", "method"):
        return [Found(name, version, fields, params, kind), *found]
    return found


def _search_mapping(mapping: Fields, place: Place) -> list[Found]:
    """Search an object that says nothing about itself, whose keys may be names or fields."""
    if "." not in place.name and _share_root([key for key in mapping if is_dotted(key)], mapping):
        place = place._replace(name="")  # the key above was only a title
    has_versions = any(map(_VERSION.fullmatch, mapping))
    children = {
        # A key beside versions, such as `latest`, is no name.
        key: (value, _enter(place, key, value, has_versions))
        for key, value in mapping.items()
        if not _HOLDER.fullmatch(key)
    }
    found = _search_each(child for child in children.values() if not child[1].field)
    # Beside `DataFrame` or `types`, the key `functions` is the name of a module too.
    has_names = bool(found)
    for key, value in mapping.items():
        inner = children[key][1] if key in children else _enter(place, key, value, not has_names)
        if inner.field or key not in children:
            found += find_entries(value, inner)
    return found


def _share_root(dotted: list[str], mapping: Fields) -> bool:
    roots = set(map(library_of, dotted))
    return len(dotted) * 2 > len(mapping) and len(roots) == 1 and not dotted[0][0].isupper()


def _enter(place: Place, key: str, value: Any, is_field: bool) -> Place:
    """Return the place of the value under a key."""
    if version := _VERSION.fullmatch(key):
        return place._replace(version=version[1], field=key, is_named="." in place.name)
    is_thing = isinstance(value, dict) and (
        isinstance(value.get("kind"), str) or any(_is_params(value.get(k)) for k in _PARAMS_KEYS)
    )
    if is_thing and key in ("constructor", "init") and is_field:
        key = "__init__"
    if key.isdigit() or (is_field and not is_thing and not is_dotted(key)):
        return place._replace(field=key)
    return place._replace(name=_join(place.name, key.strip()), is_named=True)


def _join(scope: str, name: str) -> str:
    """Put a name in its scope, unless it is already a full name."""
    is_full = "." in name and library_of(name) == library_of(scope)
    if not scope or is_full:
        return name
    is_qualified = name.startswith(f"{last_part(scope)}.")  # as `Saw.cut` in `kit.Saw`
    return f"{scope}.{name.partition('.')[2] if is_qualified else name}"


def _own_name(value: object) -> str | None:
    if not isinstance(value, dict):
        return None
    names = (value.get(key) for key in (*_FULL_NAME_KEYS, "qualname", "name"))
    return next((name.strip() for name in names if isinstance(name, str)), None)


def _full_name(fields: Fields, place: Place) -> str:
    if place.is_named and "." in place.name and not any(key in fields for key in _FULL_NAME_KEYS):
        return place.name
    own, scope = _own_name(fields), place.name
    if own and any(key in fields for key in _FULL_NAME_KEYS):
        return own
    for part in (fields.get(key) for key in _SCOPE_KEYS):
        if _is_name(part) and part != last_part(scope) and library_of(own or "") != part:
            scope = _join(scope, part)
    if not own or own == scope or (place.is_named and not is_dotted(own) and scope == place.name):
        return scope
    is_title = "." not in scope and scope == place.name and place.field is None
    return own if is_title and is_dotted(own) and not own[0].isupper() else _join(scope, own)


def _stated_version(fields: Fields, place: Place, is_callable: bool) -> str | None:
    """A `version` may be that of the file's format, or the one that added a callable."""
    is_release = any(key in fields for key in ("package", "library", "distribution")) or (
        place.depth > 0 and "." not in place.name and not is_callable
    )
    version = fields.get("version")
    return version if is_release and isinstance(version, str) and version else place.version


def _kind_of(fields: Fields, place: Place) -> str | None:
    kind = fields.get("kind", fields.get("type"))
    kind = kind.lower() if isinstance(kind, str) and kind.isidentifier() else None
    has_methods = isinstance(fields.get("methods"), dict | list) and bool(fields["methods"])
    is_listed = place.field == "classes" and _own_name(fields)
    return "class" if has_methods or is_listed or _CLASS_KIND.fullmatch(kind or "") else kind


def _is_params(value: object) -> bool:
    """Return False also for the record of a callable that is itself named `parameters`."""
    if isinstance(value, dict):
        inner = value.get("params", value.get("parameters"))
        has_params = isinstance(inner, dict | list) and not is_details(inner)
        return not has_params and not str(value.get("signature")).startswith("(")
    return isinstance(value, str | list)


def objects_in(value: object) -> list[Fields]:
    """Return the objects in a value, if that is a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
