"""Builds the records of the keywords that a function accepts through `**kwargs`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from sigmart_pipelines.readers.records import UNKNOWN_DEFAULT, Default, Keyword, Origin, Param
from sigmart_pipelines.readers.source.infer.keywords import FoundKeyword
from sigmart_pipelines.readers.source.model import Arg, Binding, ClassBinding, FunctionBinding

Taker = FunctionBinding | ClassBinding
BuildParams = Callable[[Sequence[tuple[Arg, Binding]], Taker], list[Param]]


class KeywordBuilder:
    """Describes each keyword once, however many functions forward it."""

    def __init__(self, build_params: BuildParams) -> None:
        self._build_params = build_params
        self._params: dict[tuple[Taker, Arg, Binding], Param] = {}

    def build(self, keywords: Iterable[FoundKeyword]) -> list[Keyword]:
        """Build the records of one function's keywords."""
        missing: dict[Taker, list[tuple[Arg, Binding]]] = defaultdict(list)
        keys = [((found.taker, found.arg, found.site), found) for found in keywords]
        for (taker, arg, site), _ in keys:
            if (taker, arg, site) not in self._params:
                missing[taker].append((arg, site))
        for taker, args in missing.items():
            for (arg, site), param in zip(args, self._build_params(args, taker), strict=True):
                self._params[taker, arg, site] = param
        return [
            Keyword(found.evidence, found.taker.full_name, _adapt(self._params[key], found))
            for key, found in keys
        ]


def _adapt(param: Param, found: FoundKeyword) -> Param:
    """Correct the taker's parameter for what happens on the way to it."""
    default = param.default
    if default is None:
        return param if found.is_certain else param._replace(has_default=None)
    if not found.is_certain:
        return param._replace(default=UNKNOWN_DEFAULT._replace(documented=default.documented))
    if found.supplied.intersection(re.findall(r"\w+", default.effective_when or "")):
        default = default._replace(effective=None, effective_from="computed", effective_when=None)
    return param._replace(default=_correct_origin(default, found.written_in))


def _correct_origin(default: Default, written_in: Origin) -> Default:
    is_as_written = default.effective_from == "signature"
    return default._replace(effective_from=written_in) if is_as_written else default
