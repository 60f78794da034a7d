"""Converts griffe's expression trees back to Python source."""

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
    """The expression is of a kind that signatures do not normally contain, such as `yield`."""


def render_expression(expression: Expression) -> str:
    """Render an expression. Compound operands get parentheses, which the trees do not keep."""
    if not isinstance(expression, dict):
        return str(expression)
    node, kind = expression, expression["cls"]
    match kind:
        case "ExprName":
            return str(node["name"])
        case "ExprConstant":
            return render_expression(node["value"])
        case "ExprAttribute":
            return ".".join(map(_render_operand, node["values"]))
        case "ExprSubscript":
            return f"{_render_operand(node['left'])}[{_render_index(node['slice'])}]"
        case "ExprCall":
            return f"{_render_operand(node['function'])}({_render_list(node['arguments'])})"
        case "ExprKeyword":
            return f"{node['name']}={render_expression(node['value'])}"
        case "ExprVarPositional" | "ExprVarKeyword":
            return ("*" if kind == "ExprVarPositional" else "**") + _render_operand(node["value"])
        case "ExprTuple":
            return f"({_render_list(node['elements'])}{',' if len(node['elements']) == 1 else ''})"
        case "ExprList" | "ExprSet":
            return _render_list(node["elements"]).join(_BRACKETS[kind])
        case "ExprDict":
            return "{" + ", ".join(map(_render_pair, node["keys"], node["values"])) + "}"
        case "ExprSlice":
            bounds = [render_expression(node[key] or "") for key in ("lower", "upper", "step")]
            return ":".join(bounds).removesuffix("" if bounds[2] else ":")
    return _render_operation(node)


def _render_operation(node: dict[str, Any]) -> str:
    match kind := node["cls"]:
        case "ExprUnaryOp":
            operator = node["operator"].strip()
            return f"{operator}{' ' if operator == 'not' else ''}{_render_operand(node['value'])}"
        case "ExprBinOp":
            left, right = _render_operand(node["left"]), _render_operand(node["right"])
            return f"{left} {node['operator']} {right}"
        case "ExprBoolOp":
            return f" {node['operator']} ".join(map(_render_operand, node["values"]))
        case "ExprCompare":
            pairs = zip(node["operators"], map(_render_operand, node["comparators"]), strict=True)
            return " ".join([_render_operand(node["left"]), *map(" ".join, pairs)])
        case "ExprIfExp":
            return "{} if {} else {}".format(
                *(_render_operand(node[k]) for k in ("body", "test", "orelse"))
            )
        case "ExprLambda":
            parameters = _render_lambda_parameters(node["parameters"])
            return f"lambda {parameters}: {render_expression(node['body'])}"
        case "ExprJoinedStr":
            return f"f{_render_f_string(node['values'])!r}"
        case "ExprListComp" | "ExprSetComp" | "ExprGeneratorExp":
            inside = (
                f"{render_expression(node['element'])} {_render_generators(node['generators'])}"
            )
            return inside.join(_BRACKETS.get(kind, "()"))
        case "ExprDictComp":
            pair = _render_pair(node["key"], node["value"])
            return f"{{{pair} {_render_generators(node['generators'])}}}"
    raise UnknownExpressionError(kind)


def _render_operand(expression: Expression) -> str:
    is_atom = not isinstance(expression, dict) or expression["cls"] in _ATOMS
    return render_expression(expression) if is_atom else f"({render_expression(expression)})"


def _render_list(expressions: Iterable[Expression]) -> str:
    return ", ".join(map(render_expression, expressions))


def _render_index(expression: Expression) -> str:
    """Render a subscript. A tuple loses its parentheses, which are invalid around slices."""
    text = render_expression(expression)
    is_tuple = isinstance(expression, dict) and expression["cls"] == "ExprTuple"
    return text[1:-1] if is_tuple and text != "()" else text


def _render_pair(key: Expression | None, value: Expression) -> str:
    return (
        f"**{_render_operand(value)}"
        if key is None
        else f"{render_expression(key)}: {render_expression(value)}"
    )


def _render_generators(generators: list[dict[str, Any]]) -> str:
    return " ".join(
        " if ".join(
            [
                f"for {render_expression(generator['target'])} "
                f"in {_render_operand(generator['iterable'])}",
                *map(_render_operand, generator["conditions"]),
            ]
        )
        for generator in generators
    )


def _render_f_string(parts: list[Expression]) -> str:
    return "".join(
        _render_f_string_field(part)
        if isinstance(part, dict)
        else part.replace("{", "{{").replace("}", "}}")
        for part in parts
    )


def _render_f_string_field(node: dict[str, Any]) -> str:
    conversion = f"!{node['conversion']}" if node.get("conversion") else ""
    spec = f":{_render_f_string(node['format_spec'])}" if node.get("format_spec") else ""
    return f"{{{_render_operand(node['value'])}{conversion}{spec}}}"


def _render_lambda_parameters(parameters: list[dict[str, Any]]) -> str:
    parts: list[str] = []
    for parameter in parameters:
        stars = _STARS.get(parameter["kind"], "")
        if parameter["kind"] == "keyword-only" and not any(part[0] == "*" for part in parts):
            parts.append("*")
        has_default = parameter["default"] is not None and not stars
        parts.append(
            stars
            + parameter["name"]
            + (f"={render_expression(parameter['default'])}" if has_default else "")
        )
    if only := sum(parameter["kind"] == "positional-only" for parameter in parameters):
        parts.insert(only, "/")
    return ", ".join(parts)
