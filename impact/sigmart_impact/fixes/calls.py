"""Edits a call's arguments: pins an old default, renames a keyword, or names a positional one."""

import ast
import re
from collections.abc import Sequence

from sigmart_impact.advice import name_in_new_release
from sigmart_impact.fixes import evidence
from sigmart_impact.fixes.edits import Code, Edit, NotFixable
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Candidate, Site
from sigmart_impact.model.values import UNKNOWN, Argument, Arguments
from sigmart_warehouse.analysis.findings import ImpactFinding

_SPACE = re.compile(r"(?:\s|\\\n|#[^\n]*)*")


def fix_call(
    library: Library, code: Code, site: Site, causes: Sequence[ImpactFinding]
) -> list[Edit]:
    """Compute the edits that deal with all the causes of one call, or raise NotFixable."""
    call = _require_plain_call(code, site)
    plans = [_CallPlan(library, candidate, causes) for candidate in site.candidates]
    for plan in plans:
        plan.require_valid(call)
    plan = plans[0]
    if any(other.changes != plan.changes for other in plans):
        raise NotFixable("the object may belong to classes that need different edits")
    edits = []
    for position, name in plan.keywords.items():
        if isinstance(call.args[position], ast.NamedExpr | ast.GeneratorExp):
            raise NotFixable("an argument would need brackets")
        start = _argument_start(code, call, position)
        edits.append(Edit(start, start, f"{name}="))
    for keyword in call.keywords:
        if keyword.arg and keyword.arg in plan.renames:
            start = code.start(keyword)
            edits.append(Edit(start, start + len(keyword.arg), plan.renames[keyword.arg]))
    pins = [f"{param}={_requote(code, value)}" for param, value in plan.pins.items()]
    edits += _append_arguments(code, call, pins) if pins else []
    doubt = next((doubt for other in plans for doubt in other.doubts if doubt), "")
    return [edit._replace(doubt=doubt) for edit in edits]


def _require_plain_call(code: Code, site: Site) -> ast.Call:
    call = site.node
    if site.kind != "call" or not isinstance(call, ast.Call) or call not in code.parents:
        raise NotFixable("this is not a direct call")
    if not site.is_certain:
        raise NotFixable("the object may not be the library's")
    if any(isinstance(node, ast.JoinedStr) for node in code.ancestors(call)):
        raise NotFixable("the call is inside an f-string")
    if any(isinstance(arg, ast.Starred) for arg in call.args) or any(
        keyword.arg is None for keyword in call.keywords
    ):
        raise NotFixable("the call has a * or ** argument")
    written = {*call.args, *(keyword.value for keyword in call.keywords)}
    for candidate in site.candidates:
        if {passed.node for passed in candidate.passed} != written:
            raise NotFixable("the library does not receive the arguments as they are written here")
    if isinstance(call.func, ast.Name):
        for scope in code.ancestors(call):
            if isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
                names = [node.arg for node in ast.walk(scope.args) if isinstance(node, ast.arg)]
                if call.func.id in names:
                    raise NotFixable("other callers may pass another callable")
    return call


class _CallPlan:
    """What must change in a call of one callable."""

    def __init__(
        self, library: Library, candidate: Candidate, causes: Sequence[ImpactFinding]
    ) -> None:
        self.library, self.passed = library, candidate.passed
        self.name = candidate.public_name or candidate.name
        self.new_name = name_in_new_release(library, self.name)
        self.keywords: dict[int, str] = {}  # by position
        self.renames: dict[str, str] = {}
        self.pins: dict[str, str] = {}
        self.changes = (self.keywords, self.renames, self.pins)
        self.doubts: list[str] = []
        for cause in causes:
            self._add(cause)

    def _add(self, cause: ImpactFinding) -> None:
        param = cause.param or ""
        passed = next((arg for arg in self.passed if param in (arg.param, arg.keyword)), None)
        is_named = passed is not None and passed.passed_by == "keyword"
        if is_named and cause.change in ("param_renamed", "param_removed", "keyword_removed"):
            rename = evidence.find_rename(self.library, self.name, self.new_name, cause)
            self.renames[param] = rename.name
            self.doubts.append(rename.doubt)
        elif cause.doubt:
            raise NotFixable("the finding is not certain")
        elif cause.keep:
            keyword, _, value = cause.keep.partition("=")
            self.pins[keyword] = value
            self.doubts.append(evidence.doubt_pin(self.library, self.name, cause))
        elif cause.change in ("param_moved", "param_kind_changed") and passed and not is_named:
            for later in self.passed:
                if later.position is not None and later.position >= (passed.position or 0):
                    if later.is_extra or later.param is None:
                        raise NotFixable("an argument goes to *args")
                    self.keywords[later.position] = later.param
        else:
            raise NotFixable(f"no edit is known to keep the behaviour of {param or 'the call'}")

    def require_valid(self, call: ast.Call) -> None:
        """Raise NotFixable unless the new release accepts the edited call."""
        kept = [keyword.arg for keyword in call.keywords if keyword.arg not in self.renames]
        added = [*self.keywords.values(), *self.renames.values(), *self.pins]
        names = [name for name in [*kept, *added] if name]
        anything = Argument(UNKNOWN)
        arguments = Arguments(
            [anything] * (len(call.args) - len(self.keywords)), dict.fromkeys(names, anything)
        )
        later = self.library.later
        signatures = later.signatures(self.new_name).values() if later.params(self.new_name) else []
        if len(set(names)) < len(names) or not any(
            signature.keywords.keys() >= set(added) and signature.bind(arguments) is not None
            for signature in signatures
        ):
            raise NotFixable("the edited call would not fit the new signature")


def _argument_start(code: Code, call: ast.Call, position: int) -> int:
    """Find where an argument starts, including any brackets around it."""
    previous, separator = (call.args[position - 1], ",") if position else (call.func, "(")
    marks = code.punctuation(code.end(previous), code.start(call.args[position]))
    after = next(mark for mark in marks if code.text[mark] == separator) + 1
    space = _SPACE.match(code.text, after)
    return space.end() if space else after


def _append_arguments(code: Code, call: ast.Call, arguments: list[str]) -> list[Edit]:
    closing, joined = code.end(call) - 1, ", ".join(arguments)
    written: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    if not written:
        opening = code.punctuation(code.end(call.func), closing)[-1]
        return [Edit(opening + 1, opening + 1, joined)]
    last = max(written, key=code.end)
    if code.end(last) > closing:  # a lone generator shares the call's brackets
        return [
            Edit(code.start(last), code.start(last), "("),
            Edit(closing, closing, f"), {joined}"),
        ]
    marks = code.punctuation(code.end(last), closing)
    end = marks[-1] + 1 if marks else code.end(last)
    if not marks or code.text[marks[-1]] != ",":
        return [Edit(end, end, f", {joined}")]
    indent, closing_indent = code.indent_before(code.start(last)), code.indent_before(closing)
    if indent is None or closing_indent is None:
        return [Edit(end, end, f" {joined},")]
    line = closing - len(closing_indent)
    return [Edit(line, line, "".join(f"{indent}{argument},\n" for argument in arguments))]


def _requote(code: Code, value: str) -> str:
    is_simple_string = re.fullmatch(r"'[^'\"\\]*'", value) is not None
    return f'"{value[1:-1]}"' if is_simple_string and code.prefers_double_quotes else value
