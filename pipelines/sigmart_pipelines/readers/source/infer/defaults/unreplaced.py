"""Finds what a body does with a sentinel that it does not replace."""

import ast

from sigmart_pipelines.readers.records import Origin
from sigmart_pipelines.readers.source.expressions import short_name
from sigmart_pipelines.readers.source.infer.calls import find_forwardings, owner_of
from sigmart_pipelines.readers.source.infer.flow import Flow, find_uses, flow_of
from sigmart_pipelines.readers.source.model import FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import last_part

_MAX_OPT_IN_CALLS = 2


def classify_none(function: FunctionBinding, param: str) -> Origin | None:
    """Say what the body does with a None that it does not replace, if it gives it no meaning."""
    if not find_uses(function, param):
        is_compiled = function.outline.is_stub or function.has_external_doc
        return "compiled" if is_compiled else None
    flow = flow_of(function)
    comparisons = [type(test.ops[0]) for test in flow.comparisons_of(param)]
    if not comparisons and (flow.is_passed(param) or flow.is_tested(param)):
        return "passed_on"
    only_skips = set(comparisons) <= {ast.IsNot, ast.NotEq, ast.NotIn}
    return "kept" if only_skips and (ast.IsNot in comparisons or flow.is_stored(param)) else None


def is_opt_in(linker: Linker, function: FunctionBinding, param: str, sentinel: str) -> bool:
    """Detect `if x is not MISSING: ...` with no `else`, here or in a function that gets `x`.

    Omitting such an argument differs from passing any value, whatever the docstring says.
    """
    places = {(function, param)}
    for _ in range(_MAX_OPT_IN_CALLS):
        places |= {
            (found.callee.function, found.param)
            for place, name in places
            for found in find_forwardings(linker, place, name, owner_of(place))
        }
    tests = [
        (flow_of(place), test)
        for place, name in places
        for test in flow_of(place).comparisons_of(name)
        if short_name(test.comparators[0]) == last_part(sentinel)
    ]
    return bool(tests) and all(_only_checks(flow, test) for flow, test in tests)


def _only_checks(flow: Flow, test: ast.Compare) -> bool:
    statement = flow.parent_of(test)
    if not isinstance(statement, ast.If) or statement.orelse or type(test.ops[0]) is not ast.IsNot:
        return False
    # A deprecated parameter warns when it is passed, and otherwise acts as documented.
    return not any(guard.test is test for _, step in flow.warnings for guard in step.guards)
