"""Finds the values that a parameter accepts, if they can all be listed."""

import ast
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sigmart_pipelines.readers.records import (
    ChoicesEvidence,
    DeadName,
    Deprecation,
    DeprecationEvidence,
    Keyword,
    OtherKeywords,
    Param,
)
from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.expressions import (
    called_name,
    callee_text,
    find_strings,
    keyword_arguments,
    parse_cached,
    parse_call,
    short_name,
    string_value,
    word_of,
)
from sigmart_pipelines.readers.source.infer.choices.declared import find_annotated, find_constraints
from sigmart_pipelines.readers.source.infer.choices.documented import find_documented
from sigmart_pipelines.readers.source.infer.choices.validated import find_validated
from sigmart_pipelines.readers.source.infer.choices.values import Choices
from sigmart_pipelines.readers.source.infer.flow import Flow, Guard, Step, Use, enclosing, flow_of
from sigmart_pipelines.readers.source.model import (
    GAP,
    Arg,
    Assignment,
    Binding,
    Certainty,
    ClassBinding,
    External,
    FunctionBinding,
    Import,
    Outline,
    SourceText,
    Target,
)
from sigmart_pipelines.readers.source.parse.docstrings import (
    ParamDoc,
    collect_docstrings,
    parse_param_docs,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.annotations import split_union
from sigmart_pipelines.readers.syntax.conventions import follows, to_snake_case
from sigmart_pipelines.readers.syntax.naming import is_dunder, last_part, parent_of
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name


class ChoiceFinder:
    """Finds the choices of one callable's parameters."""

    def __init__(self, linker: Linker, definition: FunctionBinding | ClassBinding) -> None:
        self.linker = linker
        self.enforced = find_constraints(linker, definition)
        if isinstance(definition, FunctionBinding):
            self.enforced = find_validated(linker, definition) | self.enforced

    def find(self, param: Param, arg: Arg, site: Binding, doc: ParamDoc | None) -> Choices | None:
        """Return the best evidence: what is enforced, else annotated, else documented."""
        if arg.kind.startswith("var"):
            return None
        if arg.name in self.enforced:
            found = self.enforced[arg.name]
        elif not (
            arg.annotation and (found := find_annotated(self.linker, site.outline, arg.annotation))
        ):
            found = find_documented(doc, arg) if doc else None
        default = param.default
        if found is None or default is None or default.value in found.values:
            return found
        # The default is always accepted. Any but None that a list lacks shows it to be incomplete.
        if default.value == "None":
            return found._replace(values=(*found.values, "None"))
        is_listed = default.effective in found.values or default.effective_from != "signature"
        return found if is_listed or found.evidence in ("literal", "enum", "constraints") else None
