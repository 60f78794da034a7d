"""Evaluates expressions to abstract values, and assigns values to targets."""

import ast
from collections.abc import Callable, Container
from dataclasses import replace
from typing import Any

from sigmart_impact.model.sites import VERSION_CHECK, CallOutcome
from sigmart_impact.model.units import ProjectClass, ProjectFunction, ProjectInstance
from sigmart_impact.model.values import (
    OTHER,
    UNKNOWN,
    VERSION_DEPENDENT,
    Argument,
    Arguments,
    BoundMethod,
    DictValue,
    Instance,
    SequenceValue,
    Value,
    VersionDependent,
    constant_string,
    generalize,
    is_informative,
    join,
    join_all,
)
from sigmart_impact.scanner import callbacks, dictionaries, indirect_uses, members, versions
from sigmart_impact.scanner.conditions import narrow
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.invocation import invoke

_MAX_ITEMS = 16  # a longer literal is data, not arguments
_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.MatMult: "matmul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.Invert: "invert",
    ast.USub: "neg",
    ast.UAdd: "pos",
}


def evaluate(frame: Frame, node: ast.expr) -> Value:
    """Infer an expression's value, and record the uses of the library in it."""
    kind = type(node)
    if kind is ast.Name:
        return frame.look_up(node.id)  # type: ignore[attr-defined]
    if kind is ast.Constant:
        text = node.value  # type: ignore[attr-defined]
        if type(text) is str and text.startswith(frame.library.prefixes):
            indirect_uses.record_string(frame, node)  # type: ignore[arg-type]
        return node
    value = _EVALUATORS.get(kind, _evaluate_children)(frame, node)
    # While a check is being decided, its parts are evaluated without recording.
    if value is VERSION_DEPENDENT and frame.is_recording:
        return versions.decide(frame, node, evaluate)
    return value


def _evaluate_children(frame: Frame, node: ast.expr) -> Value:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            evaluate(frame, child)
    return OTHER if isinstance(node, ast.JoinedStr) else UNKNOWN


def _evaluate_attribute(frame: Frame, node: ast.Attribute) -> Value:
    return _evaluate_member(frame, evaluate(frame, node.value), node, is_called=False)


def _evaluate_member(frame: Frame, owner: Value, node: ast.Attribute, is_called: bool) -> Value:
    if type(owner) is ProjectInstance and type(node.value) is ast.Name:
        assigned = frame.names.get(f"{node.value.id}.{node.attr}")
        if assigned and assigned is not UNKNOWN:
            return assigned
    return members.get_attribute(frame, owner, node.attr, node, is_called)


def _evaluate_call(frame: Frame, node: ast.Call) -> Value:
    if isinstance(node.func, ast.Attribute):
        owner = evaluate(frame, node.func.value)
        if isinstance(owner, DictValue):
            frame.unit.calls[node] = CallOutcome.other
            return dictionaries.call_method(
                frame, owner, node.func, _evaluate_arguments(frame, node)
            )
        callee = _evaluate_member(frame, owner, node.func, is_called=True)
        if isinstance(callee, BoundMethod):
            return _evaluate_method_call(frame, owner, callee, node)
    else:
        callee = evaluate(frame, node.func)
    arguments = _evaluate_arguments(frame, node)
    return _propagate_version(invoke(frame, callee, arguments, node), arguments)


def _evaluate_method_call(frame: Frame, owner: Value, method: BoundMethod, node: ast.Call) -> Value:
    lambda_results: dict[ast.expr, Value] = {
        callback: _lambda_result(frame, callback, owner)
        for callback in callbacks.find_receiver_lambdas(frame, method, node)
    }
    arguments = _evaluate_arguments(frame, node, lambda_results)
    result = invoke(frame, method, arguments, node)
    if node.args and callbacks.is_pipe_method(frame, method):
        result = lambda_results.get(node.args[0]) or callbacks.infer_pipe_result(
            frame, owner, arguments, node
        )
    return _propagate_version(result, arguments)


def _propagate_version(result: Value, arguments: Arguments) -> Value:
    """Mark a result as version-dependent if an argument is, as in `parse(lib.__version__)`."""
    if isinstance(result, ProjectInstance) or (
        isinstance(result, Instance) and not any("Version" in cls for cls in result.classes)
    ):
        return result
    is_dependent = any(isinstance(value, VersionDependent) for value, _ in arguments.positional)
    return VERSION_DEPENDENT if is_dependent else result


def _evaluate_arguments(
    frame: Frame, node: ast.Call, walked: Container[ast.expr] = ()
) -> Arguments:
    arguments = Arguments([], {})
    for arg in node.args:
        if isinstance(arg, ast.Starred):
            value = evaluate(frame, arg.value)
            if (
                isinstance(value, SequenceValue)
                and value.is_exact
                and not arguments.more_positional
            ):
                arguments.positional += map(Argument, value.values)
            else:
                arguments.more_positional = True
        elif arguments.more_positional:
            evaluate(frame, arg)  # its position is unknown
        else:
            arguments.positional.append(
                Argument(OTHER if arg in walked else evaluate(frame, arg), arg)
            )
    for keyword in node.keywords:
        value = OTHER if keyword.value in walked else evaluate(frame, keyword.value)
        if keyword.arg is None:
            dictionaries.unpack(frame, value, arguments)
        else:
            arguments.keywords[keyword.arg] = Argument(value, keyword.value)
    return arguments


def _evaluate_subscript(frame: Frame, node: ast.Subscript) -> Value:
    owner = evaluate(frame, node.value)
    indirect_uses.record_protocol(frame, owner, "__getitem__", node)
    return members.get_item(frame, owner, evaluate(frame, node.slice), node.slice)


def _evaluate_sequence(frame: Frame, node: ast.List | ast.Tuple | ast.Set) -> Value:
    values = tuple([evaluate(frame, item) for item in node.elts])
    if len(values) > _MAX_ITEMS:
        return SequenceValue((generalize(join_all(values[:_MAX_ITEMS])),), is_exact=False)
    return SequenceValue(values, ast.Starred not in map(type, node.elts))


def _evaluate_dict(frame: Frame, node: ast.Dict) -> Value:
    content = Arguments([], {})
    for key, item in zip(node.keys, node.values, strict=True):
        value = evaluate(frame, item)
        if key is None:
            dictionaries.unpack(frame, value, content)
        elif (text := constant_string(evaluate(frame, key))) is None:
            content.more_keywords = True
        else:
            content.keywords[text] = Argument(value, item)
    return dictionaries.build_dict(frame, node, content)


def _evaluate_binary(frame: Frame, node: ast.BinOp) -> Value:
    return evaluate_operator(frame, evaluate(frame, node.left), node, evaluate(frame, node.right))


def evaluate_operator(
    frame: Frame, left: Value, node: ast.BinOp | ast.AugAssign, right: Value
) -> Value:
    """Infer the result of a binary operator or an augmented assignment."""
    name = _OPERATORS.get(type(node.op))
    if isinstance(left, Instance):
        return members.apply_operator(frame, left, f"__{name}__")
    if isinstance(right, Instance):
        return members.apply_operator(frame, right, f"__r{name}__")
    if isinstance(left, DictValue) and name == "or":
        both = Arguments([Argument(left), Argument(right)])
        return dictionaries.build_dict(frame, node, dictionaries.collect_entries(frame, both))
    if isinstance(left, VersionDependent) or isinstance(right, VersionDependent):
        return VERSION_DEPENDENT
    return OTHER if constant_string(left) is not None else UNKNOWN


def _evaluate_unary(frame: Frame, node: ast.UnaryOp) -> Value:
    value = evaluate(frame, node.operand)
    if isinstance(value, Instance) and not isinstance(node.op, ast.Not):
        return members.apply_operator(frame, value, f"__{_OPERATORS[type(node.op)]}__")
    if value is node.operand:
        return node
    return VERSION_DEPENDENT if isinstance(value, VersionDependent) else UNKNOWN


def _evaluate_compare(frame: Frame, node: ast.Compare) -> Value:
    values = [evaluate(frame, operand) for operand in (node.left, *node.comparators)]
    return (
        VERSION_DEPENDENT
        if any(isinstance(value, VersionDependent) for value in values)
        else UNKNOWN
    )


def _evaluate_boolean(frame: Frame, node: ast.BoolOp) -> Value:
    """Evaluate `and` or `or`. Each operand is narrowed by the operands before it."""
    guards, values = frame.guards, []
    previous: dict[str, Value] = {}
    for operand in node.values:
        values.append(evaluate(frame, operand))
        if versions.is_guard(values[-1], isinstance(node.op, ast.And)):
            frame.guards |= {VERSION_CHECK}
        previous = narrow(frame, operand, isinstance(node.op, ast.And), evaluate) | previous
    frame.guards = guards
    frame.names.update(previous)
    value = join_all(values)
    return VERSION_DEPENDENT if isinstance(value, VersionDependent) else value


def _evaluate_conditional(frame: Frame, node: ast.IfExp) -> Value:
    guards, values = frame.guards, []
    test = evaluate(frame, node.test)
    for outcome, branch in ((True, node.body), (False, node.orelse)):
        frame.guards = guards | {VERSION_CHECK} if versions.is_guard(test, outcome) else guards
        previous = narrow(frame, node.test, outcome, evaluate)
        values.append(evaluate(frame, branch))
        frame.names.update(previous)
    frame.guards = guards
    if (taken := versions.common_outcome(test)) is not None:
        return values[0] if taken else values[1]
    value, is_version_check = join(*values), isinstance(test, VersionDependent)
    return VERSION_DEPENDENT if is_version_check and not isinstance(value, Instance) else value


def _evaluate_comprehension(
    frame: Frame, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
) -> Value:
    inner = frame.inner()
    for generator in node.generators:
        source = evaluate(inner, generator.iter)
        indirect_uses.record_protocol(frame, source, "__iter__", generator.iter)
        assign(inner, generator.target, members.infer_element(inner, source))
        for test in generator.ifs:
            evaluate(inner, test)
            narrow(inner, test, True, evaluate)
    if isinstance(node, ast.DictComp):
        evaluate(inner, node.key)
        rest = evaluate(inner, node.value)
        return dictionaries.build_dict(frame, node, Arguments(more_keywords=True), rest)
    value = evaluate(inner, node.elt)
    return (
        VERSION_DEPENDENT
        if isinstance(source, VersionDependent)
        else SequenceValue((value,), is_exact=False)
    )


def _evaluate_lambda(frame: Frame, node: ast.Lambda) -> Value:
    _lambda_result(frame, node, UNKNOWN)
    return OTHER


def _lambda_result(frame: Frame, node: ast.Lambda, first: Value) -> Value:
    for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
        evaluate(frame, default)
    inner = frame.inner()
    inner.names.update((param.arg, UNKNOWN) for param in list_parameters(node.args))
    inner.names.update((param.arg, first) for param in list_parameters(node.args)[:1])
    return evaluate(inner, node.body)


def list_parameters(node: ast.arguments) -> list[ast.arg]:
    """List a function's parameters, with *args and **kwargs last."""
    stars = filter(None, [node.vararg, node.kwarg])
    return [*node.posonlyargs, *node.args, *node.kwonlyargs, *stars]


def _evaluate_walrus(frame: Frame, node: ast.NamedExpr) -> Value:
    value = evaluate(frame, node.value)
    assign(frame, node.target, value)
    return value


def _evaluate_yield(frame: Frame, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(frame, node.value) if node.value else UNKNOWN
    if isinstance(frame.unit, ProjectFunction):
        value = members.infer_element(frame, value) if isinstance(node, ast.YieldFrom) else value
        frame.unit.returned.write(
            frame.program, node, SequenceValue((generalize(value),), is_exact=False)
        )
    return UNKNOWN


def assign(frame: Frame, target: ast.expr, value: Value, source: ast.expr | None = None) -> None:
    """Bind a value to an assignment target."""
    match target:
        case ast.Name(name):
            # The name may be reused for another type.
            if value is UNKNOWN and name in frame.declared:
                value = replace(frame.declared[name], is_certain=False, is_assumed=True)
            frame.store(name, value, target)
        case ast.Tuple(targets) | ast.List(targets):
            if (
                isinstance(value, SequenceValue)
                and value.is_exact
                and len(value.values) == len(targets)
            ):
                values = value.values
            elif isinstance(value, VersionDependent):
                values = versions.unpack(value, len(targets))
            else:
                values = (UNKNOWN,) * len(targets)
            for inner_target, item in zip(targets, values, strict=True):
                assign(frame, inner_target, item)
        case ast.Starred(inner):
            assign(frame, inner, OTHER)
        case ast.Attribute(container, name):
            owner = evaluate(frame, container)
            indirect_uses.record_assignment(frame, owner, target)
            if isinstance(owner, ProjectInstance | ProjectClass):
                cls = owner.cls if isinstance(owner, ProjectInstance) else owner
                if _defines_attribute(cls, target, value):
                    cls.attributes[name].write(frame.program, target, generalize(value))
                if isinstance(container, ast.Name):
                    frame.names[f"{container.id}.{name}"] = value
        case ast.Subscript(container, index):
            owner, key = evaluate(frame, container), evaluate(frame, index)
            if isinstance(owner, DictValue):
                dictionaries.set_item(frame, owner, key, Argument(value, source), container)
            indirect_uses.record_protocol(frame, owner, "__setitem__", target)


def _defines_attribute(cls: ProjectClass, target: ast.Attribute, value: Value) -> bool:
    """Rule out what would hide an attribute's class: a setter's argument, or a test's mock."""
    for base in cls.mro:
        fact = base.attributes.get(target.attr) if isinstance(base, ProjectClass) else None
        if fact and isinstance(fact.value, ProjectFunction) and fact.value.role == "property":
            return False
    return is_informative(value) or getattr(target.value, "id", None) in ("self", "cls")


_EVALUATORS: dict[type, Callable[[Frame, Any], Value]] = {
    ast.Attribute: _evaluate_attribute,
    ast.Call: _evaluate_call,
    ast.Subscript: _evaluate_subscript,
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), _evaluate_sequence),
    ast.Dict: _evaluate_dict,
    ast.BinOp: _evaluate_binary,
    ast.UnaryOp: _evaluate_unary,
    ast.Compare: _evaluate_compare,
    ast.BoolOp: _evaluate_boolean,
    ast.IfExp: _evaluate_conditional,
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), _evaluate_comprehension
    ),
    ast.Lambda: _evaluate_lambda,
    ast.NamedExpr: _evaluate_walrus,
    ast.Await: lambda frame, node: evaluate(frame, node.value),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), _evaluate_yield),
}
