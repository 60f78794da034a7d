"""Finds the signatures of compiled functions in docstrings, extension modules and Cython code."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sigmart_pipelines.readers.source.model import (
    NO_DOCSTRING,
    Certainty,
    ClassBinding,
    Docstring,
    FunctionBinding,
    Outline,
    Scope,
    bind,
)
from sigmart_pipelines.readers.source.parse.parameters import (
    SIGNATURE_START,
    parse_docstring_signatures,
)
from sigmart_pipelines.readers.syntax.values import parse_expression

# The search is for the end of a signature, since zero bytes are too common to start from.
_SIGNATURE_END = re.compile(rb"\)(?<=[\n -~]{4})(?:\n| ?->|\0)")
_FORMAT_STRING = re.compile(r"[^\n]*[{%][^\n]*")
_STRINGS = r'"""[\s\S]*?"""' + r"|'''[\s\S]*?'''"
_COMMENT = re.compile(r"""('[^'\n]*'|"[^"\n]*")|#[^\n]*""")
_CYTHON_TOKEN = re.compile(
    rf"(?P<string>{_STRINGS})|#.*|^(?P<indent>[ \t]*)(?:@(?P<decorator>[\w.]+)"
    r"|(?:cdef +(?:public +)?)?class +(?P<class>\w+)(?:\((?P<bases>[\w., ]*)\))?(?=.*:)"
    r"|(?P<keyword>(?:async )?def|cpdef|cdef) [^(\n=]*?(?P<function>\w+) ?\()",
    re.MULTILINE,
)
_BEFORE_DOCSTRING = re.compile(r":\s*[ru]?$")
_NOT_METHODS = ("__get__", "__set__", "__del__", "__dealloc__")
_MAX_SIGNATURE_LENGTH = 5000


def build_documented_function(name: str, doc: Docstring, scope: Scope) -> FunctionBinding | None:
    """Build the function whose docstring starts with its signatures. None if it does not."""
    variants = [
        FunctionBinding(name, doc.line, scope, Certainty.UNCONDITIONAL, args, returns, doc=doc)
        for args, returns in parse_docstring_signatures(doc.text, name)
    ]
    for variant in variants:
        variant.is_assigned = variant.has_external_doc = True
        variant.args = [arg._replace(stated_in=doc.file) for arg in variant.args]
        variant.decorators = ("overload",) if len(variants) > 1 else ()
    if variants:
        variants[-1].earlier = tuple(variants[:-1])
    return variants[-1] if variants else None


def complete_stub(stub: FunctionBinding, stated: list[FunctionBinding], file: str | None) -> None:
    """Give a stub the defaults that it omits, if all the signatures stated in `file` agree."""
    values = defaultdict(set)
    for function in stated:
        for variant in (*function.earlier, function):
            for arg in variant.args:
                values[arg.name].add(arg.default)
    variants = (*stub.earlier, stub)
    in_every_overload = set.intersection(*({arg.name for arg in one.args} for one in variants))
    for variant in variants:
        variant.args, variant.memo = [*variant.args], None
        for position, arg in enumerate(variant.args):
            # Overloads may express a default by having the parameter in only some of them.
            is_implied = arg.name not in in_every_overload and None not in values[arg.name]
            known = values[arg.name] - {None}
            if (arg.default == "..." or (is_implied and not arg.default)) and len(known) == 1:
                value = known.pop() or "..."
                if value != "..." and parse_expression(value):
                    variant.args[position] = arg._replace(default=value, stated_in=file)
    if len(stated) == 1:
        attach_docstring(stub, stated[0].doc)


def attach_docstring(definition: FunctionBinding | ClassBinding, doc: Docstring) -> None:
    """Give the docstring to a definition and its overloads, unless they have their own."""
    for variant in (*getattr(definition, "earlier", ()), definition):
        if doc.text and not variant.doc.text:
            variant.doc = doc
            if isinstance(variant, FunctionBinding):
                variant.has_external_doc = True


def find_binary_docstrings(data: bytes, file: str) -> dict[str, list[tuple[str, Docstring]]]:
    """Find the C strings that start like a signature, by name. Each comes with its qualifier."""
    texts, end = [], 0
    while match := _SIGNATURE_END.search(data, end):
        start = max(data.rfind(b"\0", end, match.start()) + 1, end)
        end = data.find(b"\0", match.start()) + 1 or len(data)
        texts.append(data[start:end].decode(errors="replace").rstrip("\0"))
    found = defaultdict(list)
    for text in dict.fromkeys(texts):
        if (opening := SIGNATURE_START.match(text)) and not _FORMAT_STRING.fullmatch(text):
            found[opening[2]].append((opening[1].rstrip("."), Docstring(text, 0, file)))
    return found


def parse_cython(code: str, module: Outline, file: str) -> None:
    """Bind the functions, classes and methods that Python can see in a `.pyx` file."""
    stack: list[tuple[int, ClassBinding | None]] = []  # what is open, with its indentation
    for token, line, decorators, doc in _find_cython_definitions(code, file):
        indent = len(token["indent"])
        stack = [entry for entry in stack if entry[0] < indent]
        scope = stack[-1][1] if stack else None if indent else module
        class_ = None
        if scope and token["class"]:
            # The included files and the compiler may add members, as an unknown base would.
            bases = [*(token["bases"] or "").replace(",", " ").split(), "..."]
            class_ = ClassBinding(token["class"], line, scope, Certainty.UNCONDITIONAL, bases)
            class_.doc = doc
            bind(class_)
        elif scope and token["keyword"] != "cdef" and token["function"] not in _NOT_METHODS:
            heading = code[token.start("function") : token.end() + _MAX_SIGNATURE_LENGTH]
            heading = _COMMENT.sub(lambda found: found[1] or "", heading)
            _bind_cython_function(token["function"], heading, line, scope, decorators, doc, file)
        stack.append((indent, class_))


def _bind_cython_function(
    name: str,
    heading: str,
    line: int,
    scope: Scope,
    decorators: list[str],
    doc: Docstring,
    file: str,
) -> None:
    is_accessor = any(text.endswith((".setter", ".deleter")) for text in decorators)
    if is_accessor or (name == "__cinit__" and "__init__" in scope.bindings):
        return
    for args, _ in parse_docstring_signatures(heading, name)[:1]:
        args = [arg._replace(stated_in=file) for arg in args]
        name = "__init__" if name == "__cinit__" else name
        function = FunctionBinding(name, line, scope, Certainty.UNCONDITIONAL, args, doc=doc)
        function.decorators = tuple(text for text in decorators if not text.startswith("cython."))
        function.is_assigned = function.has_external_doc = True
        scope.bindings[name] = [function]


def _find_cython_definitions(
    code: str, file: str
) -> Iterator[tuple[re.Match[str], int, list[str], Docstring]]:
    """Yield each `class` and function with its line, its decorators and its docstring."""
    tokens = [token for token in _CYTHON_TOKEN.finditer(code) if token[0][0] != "#"]
    decorators: list[str] = []
    line, position = 1, 0
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token["decorator"]:
            decorators.append(token["decorator"])
        elif not token["string"]:
            line, position = line + code.count("\n", position, token.start()), token.start()
            doc = NO_DOCSTRING
            if following and following["string"]:
                heading = code[position : following.start()]
                if _BEFORE_DOCSTRING.search(heading):
                    doc = Docstring(following[0][3:-3], line + heading.count("\n"), file)
            yield token, line, decorators, doc
            decorators = []
