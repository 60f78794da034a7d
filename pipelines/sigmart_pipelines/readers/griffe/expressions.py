"""griffe's expression trees as Python source."""

from collections.abc import Iterable
from typing import Any

Expression = dict[str, Any] | str  # a constant is its repr

_ATOMS = {
    *("ExprName", "ExprAttribute", "ExprCall", "ExprSubscript", "ExprConstant", "ExprJoinedStr"),
    *("ExprList", "ExprSet", "ExprDict", "ExprListComp", "ExprSetComp", "ExprDictComp"),
}
_BRACKETS = {"ExprList": "[]", "ExprSet": "{}", "ExprListComp": "[]", "ExprSetComp": "{}"}
_STARS = {"variadic positional": "*", "variadic keyword": "**"}


class UnknownExpressionError(ValueError):
    """A kind of expression that no signature is expected to hold, such as a yield."""


def source_of(expression: Expression) -> str:
    """The trees do not keep parentheses, so every compound operand gets a pair."""
    if not isinstance(expression, dict):
        return str(expression)
    node, kind = expression, expression["cls"]
    match kind:
        case "ExprName":
            return str(node["name"])
        case "ExprConstant":
            return source_of(node["value"])
        case "ExprAttribute":
            return ".".join(map(_operand, node["values"]))
        case "ExprSubscript":
            return f"{_operand(node['left'])}[{_index(node['slice'])}]"
        case "ExprCall":
            return f"{_operand(node['function'])}({_joined(node['arguments'])})"
        case "ExprKeyword":
            return f"{node['name']}={source_of(node['value'])}"
        case "ExprVarPositional" | "ExprVarKeyword":
            return ("*" if kind == "ExprVarPositional" else "**") + _operand(node["value"])
        case "ExprTuple":
            return f"({_joined(node['elements'])}{',' if len(node['elements']) == 1 else ''})"
        case "ExprList" | "ExprSet":
            return _joined(node["elements"]).join(_BRACKETS[kind])
        case "ExprDict":
            return "{" + ", ".join(map(_pair, node["keys"], node["values"])) + "}"
        case "ExprSlice":
            bounds = [source_of(node[key] or "") for key in ("lower", "upper", "step")]
            return ":".join(bounds).removesuffix("" if bounds[2] else ":")
    return _operation(node)


def _operation(node: dict[str, Any]) -> str:
    match kind := node["cls"]:
        case "ExprUnaryOp":
            operator = node["operator"].strip()
            return f"{operator}{' ' if operator == 'not' else ''}{_operand(node['value'])}"
        case "ExprBinOp":
            return f"{_operand(node['left'])} {node['operator']} {_operand(node['right'])}"
        case "ExprBoolOp":
            return f" {node['operator']} ".join(map(_operand, node["values"]))
        case "ExprCompare":
            pairs = zip(node["operators"], map(_operand, node["comparators"]), strict=True)
            return " ".join([_operand(node["left"]), *map(" ".join, pairs)])
        case "ExprIfExp":
            return "{} if {} else {}".format(
                *(_operand(node[k]) for k in ("body", "test", "orelse"))
            )
        case "ExprLambda":
            return f"lambda {_lambda_parameters(node['parameters'])}: {source_of(node['body'])}"
        case "ExprJoinedStr":
            return f"f{_template(node['values'])!r}"
        case "ExprListComp" | "ExprSetComp" | "ExprGeneratorExp":
            inside = f"{source_of(node['element'])} {_loops(node['generators'])}"
            return inside.join(_BRACKETS.get(kind, "()"))
        case "ExprDictComp":
            return f"{{{_pair(node['key'], node['value'])} {_loops(node['generators'])}}}"
    raise UnknownExpressionError(kind)


def _operand(expression: Expression) -> str:
    is_atom = not isinstance(expression, dict) or expression["cls"] in _ATOMS
    return source_of(expression) if is_atom else f"({source_of(expression)})"


def _joined(expressions: Iterable[Expression]) -> str:
    return ", ".join(map(source_of, expressions))


def _index(expression: Expression) -> str:
    """A tuple of slices cannot stand in parentheses."""
    text = source_of(expression)
    is_tuple = isinstance(expression, dict) and expression["cls"] == "ExprTuple"
    return text[1:-1] if is_tuple and text != "()" else text


def _pair(key: Expression | None, value: Expression) -> str:
    return f"**{_operand(value)}" if key is None else f"{source_of(key)}: {source_of(value)}"


def _loops(generators: list[dict[str, Any]]) -> str:
    return " ".join(
        " if ".join(
            [
                f"for {source_of(generator['target'])} in {_operand(generator['iterable'])}",
                *map(_operand, generator["conditions"]),
            ]
        )
        for generator in generators
    )


def _template(parts: list[Expression]) -> str:
    return "".join(
        _field(part) if isinstance(part, dict) else part.replace("{", "{{").replace("}", "}}")
        for part in parts
    )


def _field(node: dict[str, Any]) -> str:
    conversion = f"!{node['conversion']}" if node.get("conversion") else ""
    spec = f":{_template(node['format_spec'])}" if node.get("format_spec") else ""
    return f"{{{_operand(node['value'])}{conversion}{spec}}}"


def _lambda_parameters(parameters: list[dict[str, Any]]) -> str:
    parts: list[str] = []
    for parameter in parameters:
        stars = _STARS.get(parameter["kind"], "")
        if parameter["kind"] == "keyword-only" and not any(part[0] == "*" for part in parts):
            parts.append("*")
        has_default = parameter["default"] is not None and not stars
        parts.append(
            stars
            + parameter["name"]
            + (f"={source_of(parameter['default'])}" if has_default else "")
        )
    if only := sum(parameter["kind"] == "positional-only" for parameter in parameters):
        parts.insert(only, "/")
    return ", ".join(parts)
