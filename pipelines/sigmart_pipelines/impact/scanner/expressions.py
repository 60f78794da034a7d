"""Evaluates expressions to what is known of their values, and assigns those to targets."""

import ast
from collections.abc import Callable, Container
from typing import Any

from sigmart_pipelines.impact.model.sites import RELEASE_CHECK, Outcome
from sigmart_pipelines.impact.model.units import Class, Function
from sigmart_pipelines.impact.model.values import (
    OTHER,
    RELEASE,
    UNKNOWN,
    Argument,
    Arguments,
    Instance,
    Items,
    Mapping,
    Method,
    Object,
    Value,
    generalised,
    join,
    join_all,
    text_of,
)
from sigmart_pipelines.impact.scanner import callbacks, dictionaries, members
from sigmart_pipelines.impact.scanner.conditions import narrow
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.impact.scanner.invocation import invoke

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
    kind = type(node)
    if kind is ast.Name:
        return frame.look_up(node.id)  # type: ignore[attr-defined]
    if kind is ast.Constant:
        return node
    return _EVALUATORS.get(kind, _parts)(frame, node)


def _parts(frame: Frame, node: ast.expr) -> Value:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            evaluate(frame, child)
    return OTHER if isinstance(node, ast.JoinedStr) else UNKNOWN


def _attribute(frame: Frame, node: ast.Attribute) -> Value:
    return _member(frame, evaluate(frame, node.value), node, False)


def _member(frame: Frame, owner: Value, node: ast.Attribute, is_called: bool) -> Value:
    if type(owner) is Object and type(node.value) is ast.Name:
        assigned = frame.names.get(f"{node.value.id}.{node.attr}")
        if assigned and assigned is not UNKNOWN:
            return assigned
    return members.attribute(frame, owner, node.attr, node, is_called)


def _call(frame: Frame, node: ast.Call) -> Value:
    if isinstance(node.func, ast.Attribute):
        owner = evaluate(frame, node.func.value)
        if isinstance(owner, Mapping):
            frame.unit.calls[node] = Outcome.other
            return dictionaries.call_method(frame, owner, node.func, _arguments(frame, node))
        callee = _member(frame, owner, node.func, True)
        if isinstance(callee, Method):
            return _method_call(frame, owner, callee, node)
    else:
        callee = evaluate(frame, node.func)
    arguments = _arguments(frame, node)
    return _outcome(invoke(frame, callee, arguments, node), arguments)


def _method_call(frame: Frame, owner: Value, method: Method, node: ast.Call) -> Value:
    fed: dict[ast.expr, Value] = {
        each: _lambda_result(frame, each, owner)
        for each in callbacks.fed_lambdas(frame, method, node)
    }
    arguments = _arguments(frame, node, fed)
    result = invoke(frame, method, arguments, node)
    if node.args and callbacks.is_applier(frame, method):
        result = fed.get(node.args[0]) or callbacks.applied(frame, owner, arguments, node)
    return _outcome(result, arguments)


def _outcome(result: Value, arguments: Arguments) -> Value:
    for value, _ in arguments.positional:
        if value is RELEASE and not isinstance(result, Instance | Object):
            return RELEASE
    return result


def _arguments(frame: Frame, node: ast.Call, walked: Container[ast.expr] = ()) -> Arguments:
    arguments = Arguments([], {})
    for each in node.args:
        if isinstance(each, ast.Starred):
            value = evaluate(frame, each.value)
            if isinstance(value, Items) and value.is_exact and not arguments.more_positional:
                arguments.positional += map(Argument, value.values)
            else:
                arguments.more_positional = True
        elif arguments.more_positional:
            evaluate(frame, each)  # its position is unknown
        else:
            arguments.positional.append(
                Argument(OTHER if each in walked else evaluate(frame, each), each)
            )
    for keyword in node.keywords:
        value = OTHER if keyword.value in walked else evaluate(frame, keyword.value)
        if keyword.arg is None:
            dictionaries.unpack(frame, value, arguments)
        else:
            arguments.keywords[keyword.arg] = Argument(value, keyword.value)
    return arguments


def _subscript(frame: Frame, node: ast.Subscript) -> Value:
    owner = evaluate(frame, node.value)
    return members.indexed(frame, owner, evaluate(frame, node.slice), node.slice)


def _sequence(frame: Frame, node: ast.List | ast.Tuple | ast.Set) -> Value:
    values = tuple([evaluate(frame, each) for each in node.elts])
    if len(values) > _MAX_ITEMS:
        return Items((generalised(join_all(values[:_MAX_ITEMS])),), False)
    return Items(values, ast.Starred not in map(type, node.elts))


def _dict(frame: Frame, node: ast.Dict) -> Value:
    content = Arguments([], {})
    for key, item in zip(node.keys, node.values, strict=True):
        value = evaluate(frame, item)
        if key is None:
            dictionaries.unpack(frame, value, content)
        elif (text := text_of(evaluate(frame, key))) is None:
            content.more_keywords = True
        else:
            content.keywords[text] = Argument(value, item)
    return dictionaries.new_mapping(frame, node, content)


def _binary(frame: Frame, node: ast.BinOp) -> Value:
    return operate(frame, evaluate(frame, node.left), node, evaluate(frame, node.right))


def operate(frame: Frame, left: Value, node: ast.BinOp | ast.AugAssign, right: Value) -> Value:
    name = _OPERATORS.get(type(node.op))
    if isinstance(left, Instance):
        return members.operated(frame, left, f"__{name}__")
    if isinstance(right, Instance):
        return members.operated(frame, right, f"__r{name}__")
    if isinstance(left, Mapping) and name == "or":
        both = Arguments([Argument(left), Argument(right)])
        return dictionaries.new_mapping(frame, node, dictionaries.content_of(frame, both))
    if left is RELEASE or right is RELEASE:
        return RELEASE
    return OTHER if text_of(left) is not None else UNKNOWN


def _unary(frame: Frame, node: ast.UnaryOp) -> Value:
    value = evaluate(frame, node.operand)
    if isinstance(value, Instance) and not isinstance(node.op, ast.Not):
        return members.operated(frame, value, f"__{_OPERATORS[type(node.op)]}__")
    if value is node.operand:
        return node
    return RELEASE if value is RELEASE else UNKNOWN


def _compare(frame: Frame, node: ast.Compare) -> Value:
    values = [evaluate(frame, each) for each in (node.left, *node.comparators)]
    return RELEASE if any(each is RELEASE for each in values) else UNKNOWN


def _boolean(frame: Frame, node: ast.BoolOp) -> Value:
    """Each operand is reached only if those before it came out one way."""
    guards, values = frame.guards, []
    hidden: dict[str, Value] = {}
    for each in node.values:
        values.append(evaluate(frame, each))
        if values[-1] is RELEASE:
            frame.guards |= {RELEASE_CHECK}
        hidden = narrow(frame, each, isinstance(node.op, ast.And), evaluate) | hidden
    frame.guards = guards
    frame.names.update(hidden)
    return join_all(values)


def _conditional(frame: Frame, node: ast.IfExp) -> Value:
    guards, values = frame.guards, []
    if is_release_check := evaluate(frame, node.test) is RELEASE:
        frame.guards |= {RELEASE_CHECK}
    for outcome, branch in ((True, node.body), (False, node.orelse)):
        hidden = narrow(frame, node.test, outcome, evaluate)
        values.append(evaluate(frame, branch))
        frame.names.update(hidden)
    frame.guards = guards
    value = join(*values)
    return RELEASE if is_release_check and not isinstance(value, Instance) else value


def _comprehension(
    frame: Frame, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
) -> Value:
    inner = frame.inner()
    for generator in node.generators:
        source = evaluate(inner, generator.iter)
        assign(inner, generator.target, members.element(inner, source))
        for test in generator.ifs:
            evaluate(inner, test)
            narrow(inner, test, True, evaluate)
    if isinstance(node, ast.DictComp):
        evaluate(inner, node.key)
        rest = evaluate(inner, node.value)
        return dictionaries.new_mapping(frame, node, Arguments(more_keywords=True), rest)
    value = evaluate(inner, node.elt)
    return RELEASE if source is RELEASE else Items((value,), False)


def _lambda(frame: Frame, node: ast.Lambda) -> Value:
    _lambda_result(frame, node, UNKNOWN)
    return OTHER


def _lambda_result(frame: Frame, node: ast.Lambda, first: Value) -> Value:
    for default in filter(None, [*node.args.defaults, *node.args.kw_defaults]):
        evaluate(frame, default)
    inner = frame.inner()
    inner.names.update((each.arg, UNKNOWN) for each in parameters(node.args))
    inner.names.update((each.arg, first) for each in parameters(node.args)[:1])
    return evaluate(inner, node.body)


def parameters(node: ast.arguments) -> list[ast.arg]:
    stars = filter(None, [node.vararg, node.kwarg])
    return [*node.posonlyargs, *node.args, *node.kwonlyargs, *stars]


def _named(frame: Frame, node: ast.NamedExpr) -> Value:
    value = evaluate(frame, node.value)
    assign(frame, node.target, value)
    return value


def _yield(frame: Frame, node: ast.Yield | ast.YieldFrom) -> Value:
    value = evaluate(frame, node.value) if node.value else UNKNOWN
    if isinstance(frame.unit, Function):
        value = members.element(frame, value) if isinstance(node, ast.YieldFrom) else value
        frame.unit.returned.write(frame.program, node, Items((generalised(value),), False))
    return UNKNOWN


def assign(frame: Frame, target: ast.expr, value: Value, source: ast.expr | None = None) -> None:
    match target:
        case ast.Name(name):
            if value is UNKNOWN and name in frame.declared:  # people reuse a name for other types
                value = join(frame.declared[name], UNKNOWN)
            frame.store(name, value, target)
        case ast.Tuple(targets) | ast.List(targets):
            if isinstance(value, Items) and value.is_exact and len(value.values) == len(targets):
                values = value.values
            else:
                values = (RELEASE if value is RELEASE else UNKNOWN,) * len(targets)
            for each, item in zip(targets, values, strict=True):
                assign(frame, each, item)
        case ast.Starred(inner):
            assign(frame, inner, OTHER)
        case ast.Attribute(holder, name):
            owner = evaluate(frame, holder)
            if isinstance(owner, Object | Class):
                cls = owner.cls if isinstance(owner, Object) else owner
                cls.attributes[name].write(frame.program, target, generalised(value))
                if isinstance(holder, ast.Name):
                    frame.names[f"{holder.id}.{name}"] = value
        case ast.Subscript(holder, index):
            owner, key = evaluate(frame, holder), evaluate(frame, index)
            if isinstance(owner, Mapping):
                dictionaries.set_item(frame, owner, key, Argument(value, source), holder)


_EVALUATORS: dict[type, Callable[[Frame, Any], Value]] = {
    ast.Attribute: _attribute,
    ast.Call: _call,
    ast.Subscript: _subscript,
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), _sequence),
    ast.Dict: _dict,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.Compare: _compare,
    ast.BoolOp: _boolean,
    ast.IfExp: _conditional,
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), _comprehension),
    ast.Lambda: _lambda,
    ast.NamedExpr: _named,
    ast.Await: lambda frame, node: evaluate(frame, node.value),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), _yield),
}
