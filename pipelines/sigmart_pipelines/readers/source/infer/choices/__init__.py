"""Finds the values that a parameter accepts, if they can all be listed."""

from sigmart_pipelines.readers.records import Param
from sigmart_pipelines.readers.source.infer.choices.declared import find_annotated, find_constraints
from sigmart_pipelines.readers.source.infer.choices.documented import find_documented
from sigmart_pipelines.readers.source.infer.choices.validated import find_validated
from sigmart_pipelines.readers.source.infer.choices.values import Choices
from sigmart_pipelines.readers.source.model import Arg, Binding, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.parse.docstrings import ParamDoc
from sigmart_pipelines.readers.source.resolve.linker import Linker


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
