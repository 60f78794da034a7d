"""Replaces a library's type aliases in annotations, so that `_float` counts as `float`."""

import ast
import re

import polars as pl

from sigmart_pipelines.readers.syntax.annotations import modernize_annotation, split_union
from sigmart_pipelines.readers.syntax.naming import last_part, library_of
from sigmart_pipelines.readers.syntax.values import parse_expression
from sigmart_pipelines.transform.frames import Frames
from sigmart_pipelines.transform.scopes import Definition, Scopes

# A string, which is left alone, or a dotted name with the bracket that may follow it.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|([^\W\d][\w.]*)(\[?)""")
# A longer type says less to a reader than its alias does.
_MAX_LENGTH = 300


def resolve_annotations(frames: Frames, scopes: Scopes) -> pl.DataFrame:
    """Give the `resolved_annotation` of each `module` and `annotation` of a parameter."""
    resolver = _Resolver(frames, scopes)
    written = frames["params"].select("module", "annotation").drop_nulls().unique()
    resolved = [resolver.resolve(module, text) for module, text in written.iter_rows()]
    return written.with_columns(resolved_annotation=pl.Series(resolved, dtype=pl.String))


class _Resolver:
    def __init__(self, frames: Frames, scopes: Scopes) -> None:
        self._scopes = scopes
        aliases = frames["variables"].select("full_name", "aliased_type").drop_nulls()
        self._types: dict[str, str] = dict(aliases.iter_rows())
        self._expanded: dict[str, str] = {}
        self._open: list[str] = []  # the aliases that are being expanded
        self._recursive: set[str] = set()

    def resolve(self, module: str, annotation: str) -> str:
        text = _TOKEN.sub(lambda token: self._replace(module, token), annotation)
        if text == annotation:
            return annotation
        # `OptionalSize | int` must not put None in the middle of the union.
        node = parse_expression(text)
        members = map(ast.unparse, split_union(node)) if node else [text]
        return modernize_annotation(" | ".join(sorted(members, key=lambda name: name == "None")))

    def _replace(self, module: str, token: re.Match[str]) -> str:
        name, bracket = token.groups()
        if not name or library_of(name) not in self._scopes.of_module.get(module, ()):
            return token[0]
        found = self._scopes.resolve(f"{module}.{name}")
        if found.full_name in self._types:
            expanded = self._expand(found)
            # The arguments of a generic alias belong to its type variables, not to its end.
            is_usable = not bracket or expanded.isidentifier()
            return expanded + bracket if is_usable else token[0]
        is_renamed = last_part(found.full_name) != last_part(name)
        if found.full_name.startswith("builtins.") or (is_renamed and found.kind != "module"):
            return last_part(found.full_name) + bracket
        return token[0]

    def _expand(self, alias: Definition) -> str:
        name = alias.full_name
        if name in self._open:
            self._recursive.update(self._open[self._open.index(name) :])
            return last_part(name)
        if name not in self._expanded:
            self._open.append(name)
            text = self.resolve(alias.module or "", self._types[name])
            self._open.pop()
            is_kept = name in self._recursive or len(text) > _MAX_LENGTH
            self._expanded[name] = last_part(name) if is_kept else text
        return self._expanded[name]
