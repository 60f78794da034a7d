"""Finds the values that apply when a body does not replace None, but leaves the choice to others.

None is then not the effective default, although no statement that always runs replaces it.
"""

import ast

from sigmart_pipelines.readers.source.expressions import parse_cached, string_value
from sigmart_pipelines.readers.source.infer.calls import (
    find_forwardings,
    iter_methods,
    owner_of,
    resolve_callee,
)
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder, EffectiveValue
from sigmart_pipelines.readers.source.infer.defaults.outcomes import COMPUTED, Outcome
from sigmart_pipelines.readers.source.infer.flow import find_uses, flow_of
from sigmart_pipelines.readers.source.model import (
    Assignment,
    ClassBinding,
    FunctionBinding,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows

_MAX_CALLS = 2


def find_value_elsewhere(linker: Linker, function: FunctionBinding, param: str) -> Outcome:
    """Find what applies in place of a None that the body skips, stores or forwards."""
    if not find_uses(function, param):
        return None
    if outcome := _find_skipped_value(linker, function, param):
        return outcome
    is_left = _is_left_out(function, param) or _is_only_collected(linker, function, param)
    return COMPUTED if is_left or _may_be_filled(linker, function, param) else None


def _is_left_out(function: FunctionBinding, param: str) -> bool:
    """Detect `run(**({} if size is None else {"size": size}))`, which keeps the default of run."""
    flow = flow_of(function)
    choices = map(flow.parent_of, flow.comparisons_of(param))
    holders = (flow.parent_of(node) for node in choices if isinstance(node, ast.IfExp))
    return any(isinstance(node, ast.keyword) and node.arg is None for node in holders)


def _find_skipped_value(linker: Linker, function: FunctionBinding, param: str) -> Outcome:
    """Find what stays in force if `if size is not None: self.size = size` is skipped."""
    for use in flow_of(function).uses_of(param):
        match use.step.node, use.step.guards:
            case ast.Assign([target], value), [
                (ast.Compare(ast.Name(tested), [ast.IsNot()], [ast.Constant(None)]), True)
            ] if tested == param:
                stored = value.args if isinstance(value, ast.Call) else [value]  # as in int(size)
                if stored == [use.node] and (
                    outcome := _find_earlier_value(linker, function, target)
                ):
                    return outcome
    return None


def _find_earlier_value(linker: Linker, function: FunctionBinding, target: ast.expr) -> Outcome:
    """Find the class's value of `self.size`, or the default of what gets `**options`."""
    flow, owner = flow_of(function), owner_of(function)
    match target:
        case ast.Attribute(ast.Name("self"), name) if owner and function.name == "__init__":
            is_only = len(flow.writes_of(f"self.{name}")) == 1
            return _find_class_value(linker, owner, name) if is_only else None
        case ast.Subscript(ast.Name(options), key):
            for use in flow.uses_of(options):
                item = flow.parent_of(use.node)
                call = flow.parent_of(item) if isinstance(item, ast.keyword) else None
                if isinstance(call, ast.Call):
                    callee = resolve_callee(linker, function, call.func, owner)
                    arg = callee and callee.function.params.get(string_value(key) or "")
                    is_foreign = not callee and getattr(item, "arg", None) is None
                    if is_foreign or (arg and arg.default not in (None, "None")):
                        return COMPUTED
    return None


def _find_class_value(linker: Linker, class_: ClassBinding, name: str) -> Outcome:
    """Find the value of a class's attribute. Subclasses that share the constructor may differ."""
    texts: dict[str | None, Assignment] = {}
    for relative in (class_, *linker.find_subclasses(class_)):
        for base in linker.mro(relative):
            known = base.bindings.get(name, ()) if isinstance(base, ClassBinding) else ()
            declared = [it for it in known if isinstance(it, Assignment) and not it.is_instance]
            if declared and (value := declared[-1].value):
                text = ConstantFolder(linker, declared[-1]).fold_to_text(parse_cached(value))
                texts[text] = declared[-1]
                break
        else:
            if relative is class_:
                return None
    text, found = texts.popitem()
    if texts or text is None:
        return COMPUTED
    is_none = text == "None"
    return None if is_none else EffectiveValue(text, "attribute", found.outline.file, found.line)


def _is_only_collected(linker: Linker, function: FunctionBinding, param: str) -> bool:
    """Detect an estimator that reads a stored argument only by collecting all of them."""
    owner = owner_of(function)
    if not owner or function.name != "__init__" or len(flow_of(function).uses_of(param)) != 1:
        return False
    if not any(follows("collects_params", name) for name in owner.bindings):
        return False
    is_read = any(find_uses(method, f"self.{param}") for method in iter_methods(linker, owner))
    return flow_of(function).is_stored(param) and not is_read


def _may_be_filled(linker: Linker, function: FunctionBinding, param: str, depth: int = 0) -> bool:
    """Return whether a function that may get the None puts a constant in its place, or drops it."""
    flow, owner = flow_of(function), owner_of(function)
    for use in flow.uses_of(param):
        item = flow.parent_of(use.node)
        call = flow.parent_of(item) if isinstance(item, ast.keyword) else None
        callee = isinstance(call, ast.Call) and resolve_callee(linker, function, call.func, owner)
        is_extra = callee and getattr(item, "arg", None) not in callee.function.params
        if callee and is_extra and _drops_nones(callee.function):
            return True
    for _, (callee_function, _, _), name, _ in find_forwardings(linker, function, param, owner):
        if not find_uses(callee_function, name):
            continue
        if _fills_with_constant(callee_function, name) or (
            depth + 1 < _MAX_CALLS and _may_be_filled(linker, callee_function, name, depth + 1)
        ):
            return True
    return False


def _fills_with_constant(function: FunctionBinding, param: str) -> bool:
    flow = flow_of(function)
    for write in flow.writes_of(param):
        match write.step.node, write.step.guards[-1:]:
            case ast.Assign(_, value), [(ast.Compare(ast.Name(tested), [ast.Is()]), True)]:
                options = [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]
                if tested == param and all(isinstance(node, ast.Constant) for node in options):
                    return True
    return False


@memoized
def _drops_nones(function: FunctionBinding) -> bool:
    """Detect a loop over `**kwargs` that tests each value for None, as a filter does."""
    if not function.takes_kwargs or "None" not in function.body.text:
        return False
    flow = flow_of(function)
    for use in flow.uses_of(function.args[-1].name):
        loop: ast.AST | None = use.node
        while loop and not isinstance(loop, ast.For | ast.comprehension):
            loop = flow.parent_of(loop)
        match loop:
            case ast.For(_, _, body):
                tests = [node.test for node in body if isinstance(node, ast.If)]
            case _:
                tests = getattr(loop, "ifs", [])
        if any(ast.unparse(test).endswith((" is None", " is not None")) for test in tests):
            return True
    return False
