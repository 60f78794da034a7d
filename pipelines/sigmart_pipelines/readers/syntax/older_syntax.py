"""The LibCST transformer behind `new_syntax`. It is apart because LibCST is slow to import."""

import ast

import libcst as cst

from sigmart_pipelines.readers.syntax.values import parse_expression

_code_of = cst.Module([]).code_for_node
_QUOTES = ('"', "'", '"' * 3, "'" * 3)


def rewrite(source: str) -> str | None:
    """Return the code in the syntax of Python 3.11. None if it is not valid."""
    try:
        return cst.parse_module(source).visit(_OlderSyntax()).code
    except (cst.ParserSyntaxError, cst.CSTValidationError, ValueError, RecursionError):
        return None


class _OlderSyntax(cst.CSTTransformer):
    """Replaces the syntax of Python 3.12 and later, and keeps each statement on its line."""

    def on_leave(  # type: ignore[override]
        self, original_node: cst.CSTNode, updated_node: cst.CSTNode
    ) -> cst.CSTNode:
        """Rewrite one node, after its children."""
        node = updated_node
        match node:
            case cst.FunctionDef(type_parameters=cst.TypeParameters() as parameters):
                gap = _line_breaks(parameters)
                return node.with_changes(type_parameters=None, whitespace_after_name=gap)
            case cst.ClassDef(type_parameters=cst.TypeParameters() as parameters):
                gap = _line_breaks(parameters)
                return node.with_changes(type_parameters=None, whitespace_after_name=gap)
            case cst.TypeAlias():
                gap = _line_breaks(node.type_parameters)
                target = cst.AssignTarget(node.name, whitespace_before_equal=gap)
                return cst.Assign([target], node.value, node.semicolon)
            case (
                cst.ExceptHandler(type=cst.Tuple(lpar=[]) as errors)
                | cst.ExceptStarHandler(type=cst.Tuple(lpar=[]) as errors)
            ):
                enclosed = errors.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
                return node.with_changes(type=enclosed)
            case cst.LazyImport() | cst.LazyImportFrom():
                line = cst.parse_statement(_code_of(node).removeprefix("lazy").lstrip())
                return cst.ensure_type(line, cst.SimpleStatementLine).body[0]
            case cst.ListComp() | cst.SetComp() | cst.GeneratorExp():
                if isinstance(node.elt, cst.StarredElement):  # `[*part for part in parts]`
                    return node.with_changes(elt=_as_unknown(node.elt))
            case cst.StarredDictComp():  # `{**part for part in parts}`
                entry = _as_unknown(cst.StarredElement(node.value))
                braces = {"lbrace": node.lbrace, "rbrace": node.rbrace}
                return cst.DictComp(entry, cst.Ellipsis(), node.for_in, **braces)  # type: ignore[arg-type]
            case cst.FormattedString() | cst.TemplatedString():
                return _rewrite_string(node)
        return node


def _as_unknown(items: cst.StarredElement) -> cst.BaseExpression:
    """Wrap unpacked items in a call, so that they are not taken for a single item."""
    return cst.parse_expression(f"_each({_code_of(items)})")


def _line_breaks(removed: cst.CSTNode | None) -> cst.SimpleWhitespace:
    return cst.SimpleWhitespace("\\\n" * _code_of(removed).count("\n") if removed else "")


def _rewrite_string(node: cst.FormattedString | cst.TemplatedString) -> cst.BaseExpression:
    """Split an f-string or t-string into adjacent f-strings, each with quotes that suit it."""
    code = _code_of(node)
    if isinstance(node, cst.FormattedString) and parse_expression(f"({code})"):
        return node
    pieces = []
    for part in node.parts:
        if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
            prefix = "r" if "r" in node.prefix else ""
            text = parse_expression(f"{prefix}{node.end}{part.value} {node.end}")
            pieces.append(f"f{text.value[:-1]!r}" if isinstance(text, ast.Constant) else "")  # type: ignore[index]
        elif isinstance(part, cst.FormattedStringExpression | cst.TemplatedStringExpression):
            pieces.append(_quote_field(_code_of(part.expression)))
    # An empty f-string that continues over as many lines as the original did.
    padding = 'f"' + "\\\n" * code.count("\n") + '"'
    rewritten = cst.parse_expression(f"({' '.join([*pieces, padding])})")
    return rewritten.with_changes(lpar=node.lpar, rpar=node.rpar)


def _quote_field(code: str) -> str:
    expression = parse_expression(f"({code}\n)")
    text = ast.unparse(expression) if expression else "..."
    candidates = (f"f{quote}{{({text})}}{quote}" for quote in _QUOTES)
    return next(filter(parse_expression, candidates), 'f"{...}"')
