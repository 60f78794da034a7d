"""Finds the values that a parameter accepts, if they can all be listed."""

from functools import cache, partial

from sigmart_pipelines.readers.records import Default
from sigmart_pipelines.readers.source.infer.choices.declared import find_annotated, find_constraints
from sigmart_pipelines.readers.source.infer.choices.documented import find_documented
from sigmart_pipelines.readers.source.infer.choices.validated import find_validated
from sigmart_pipelines.readers.source.infer.choices.values import Choices
from sigmart_pipelines.readers.source.model import Arg, Binding, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.parse.docstrings import ParamDoc
from sigmart_pipelines.readers.source.resolve.linker import Linker

Enforced = dict[str, Choices | None]  # by parameter; None if it also takes other values


class ChoiceFinder:
    """Finds the choices of the parameters of one library."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._find_annotated = cache(partial(find_annotated, linker))

    def find_enforced(self, definition: FunctionBinding | ClassBinding) -> Enforced:
        """Find the parameters whose values the code checks."""
        found = find_constraints(self.linker, definition)
        if isinstance(definition, FunctionBinding):
            return find_validated(self.linker, definition) | found
        return found

    def find(
        self,
        arg: Arg,
        site: Binding,
        default: Default | None,
        doc: ParamDoc | None,
        enforced: Enforced,
    ) -> Choices | None:
        """Return the best evidence: what is enforced, else annotated, else documented."""
        if arg.kind.startswith("var"):
            return None
        if arg.name in enforced:
            found = enforced[arg.name]
        else:
            found = self._find_annotated(site.outline, arg.annotation) if arg.annotation else None
            found = found or (find_documented(doc, arg) if doc else None)
        if found is None or default is None or default.value in found.values:
            return found
        # The default is always accepted. Any but None that a list lacks shows it to be incomplete.
        if default.value == "None":
            return found._replace(values=(*found.values, "None"))
        is_listed = default.effective in found.values or default.effective_from != "signature"
        return found if is_listed or found.evidence in ("literal", "enum", "constraints") else None
