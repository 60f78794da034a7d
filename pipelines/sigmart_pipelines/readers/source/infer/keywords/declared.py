"""Finds the keywords that a function declares outside its body: in a TypedDict or a docstring."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from sigmart_pipelines.readers.records import KeywordEvidence, Origin
from sigmart_pipelines.readers.source.expressions import (
    keyword_arguments,
    parse_cached,
    parse_call,
    short_name,
    string_value,
)
from sigmart_pipelines.readers.source.infer.defaults.documented import read_documented_default
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    ClassBinding,
    FunctionBinding,
    Target,
)
from sigmart_pipelines.readers.source.parse.docstrings import collect_docstrings, parse_param_docs
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

_QUALIFIERS = ("Required", "NotRequired", "ReadOnly")
_MISSPELLED = 0.7  # the similarity of two names, such as `prefix` and `nsprefix`
_STAR_NAMES = {"self", "cls", "args", "kw", "kwds", "kwargs"}


class FoundKeyword(NamedTuple):
    """A keyword, as a parameter of the function or generated constructor that finally takes it."""

    arg: Arg  # its default is `...` if it is optional, but the value is unknown
    site: Binding  # where the names in its default and annotation are looked up
    taker: FunctionBinding | ClassBinding
    evidence: KeywordEvidence
    written_in: Origin = "signature"  # where its default is
    is_certain: bool = True  # False if it may get another value than its default, or need none
    supplied: frozenset[str] = frozenset()  # the taker's parameters that the library itself passes


def find_typed_keywords(linker: Linker, function: FunctionBinding) -> Iterator[FoundKeyword]:
    """Yield the keys of `Options` for `**kwargs: Unpack[Options]`."""
    annotation = function.args[-1].annotation or ""
    node = parse_cached(annotation.strip("'\"")) if "Unpack" in annotation else None
    if not isinstance(node, ast.Subscript) or short_name(node.value) != "Unpack":
        return
    inner = node.slice.value if isinstance(node.slice, ast.Subscript) else node.slice
    name = string_value(inner) or dotted_name(inner)
    typed_dict = linker.resolve(function.scope, name) if name else None
    for key, type_, is_required, site in _iter_keys(linker, typed_dict):
        type_ = parse_cached(string_value(type_) or ast.unparse(type_)) or type_
        while isinstance(type_, ast.Subscript) and (word := short_name(type_.value)) in _QUALIFIERS:
            is_required = is_required if word == "ReadOnly" else word == "Required"
            type_ = type_.slice
        arg = Arg(key, "keyword_only", ast.unparse(type_), None if is_required else "...")
        yield FoundKeyword(arg, site, function, "typed_dict")


def _iter_keys(
    linker: Linker, typed_dict: Target | None
) -> Iterator[tuple[str, ast.expr, bool, Binding]]:
    """Yield each key with its type, the `total` that applies to it, and its statement."""
    if isinstance(typed_dict, ClassBinding):
        for base in reversed(linker.mro(typed_dict)):
            for *_, key in base.bindings.values() if isinstance(base, ClassBinding) else ():
                annotation = key.annotation if isinstance(key, Assignment) else None
                if annotation and (type_ := parse_cached(annotation)):
                    is_total = getattr(base, "keywords", {}).get("total") != "False"
                    yield key.name, type_, is_total, key
    elif isinstance(typed_dict, Assignment):
        match call := parse_call(typed_dict.value):
            case ast.Call(callee, [_, ast.Dict(keys, types)]) if short_name(callee) == "TypedDict":
                is_total = getattr(keyword_arguments(call).get("total"), "value", True) is not False
                for name, type_ in zip(map(string_value, keys), types, strict=True):
                    yield name or "", type_, is_total, typed_dict


def find_documented_keywords(linker: Linker, function: FunctionBinding) -> Iterator[FoundKeyword]:
    """Yield the parameters that the docstring describes, but that the signature lacks."""
    takes_positional = any(arg.kind == "var_positional" for arg in function.args)
    for doc in collect_docstrings(function):
        entries = parse_param_docs(doc)
        undocumented = function.params.keys() - entries.keys() - _STAR_NAMES
        for name, entry in entries.items():
            # A line of prose can look like an entry, but has no description or starts a sentence.
            is_entry = entry.description and not (name.istitle() and len(name) > 1)
            if (
                not is_entry
                or name in _STAR_NAMES | function.params.keys()
                or entry.role == "other"
            ):
                continue
            if get_close_matches(name, undocumented, cutoff=_MISSPELLED):
                continue  # it describes a parameter of the signature, under a wrong name
            default = read_documented_default(linker, function, name).default
            if takes_positional and entry.role != "keyword" and not default:
                continue  # it may describe a part of *args
            is_optional = bool(default) or entry.role == "keyword" or "optional" in entry.type
            arg = Arg(name, "keyword_only", None, default or ("..." if is_optional else None))
            yield FoundKeyword(arg, function, function, "docstring", "docstring", is_optional)
