"""The ranking of parameter names, and the search."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Page, Panel, Text
from sigmart_dashboards.drawings import Stacks, Table
from sigmart_dashboards.sources import Analysis

_RANKING = Analysis("param_ranking", search="param")

PAGE = Page(
    path="parameters",
    title="Parameters",
    lead="The names that libraries use most. Each public callable counts once, "
    "however many aliases, overloads or subclasses it has.",
    menu=(20, "Parameters"),
    controls=(
        common.ANY_LIBRARY,
        common.RELEASE,
        common.SOURCE,
        Text("q", "Name contains", "a parameter or a callable"),
    ),
    implied=Analysis("earlier_release"),
    panels=(
        Panel(
            "commonest",
            "Commonest names",
            _RANKING,
            Stacks(
                "param",
                common.KINDS_OF_DEFAULT,
                "{callables} · {share}",
                common.TO_PARAMETER,
                most=15,
            ),
            note="Callables that take the name, and their share of the library's public callables.",
            empty="No parameter has such a name. Try a shorter part of it, or another library.",
        ),
        Panel(
            "rows",
            "All names",
            _RANKING,
            Table(
                (
                    "param:Parameter",
                    "library",
                    "callables",
                    "share",
                    "callables_change:Change",
                    "share_change",
                    "compared_with:Since",
                    "required",
                    "default_none:None",
                    "default_other:A value",
                    "value_unknown",
                ),
                {"param": common.TO_PARAMETER},
            ),
            note="Where one library is shown and an earlier release is loaded, so is the change "
            "since then.",
            empty=None,
        ),
        Panel(
            "callables",
            "Callables with `{q}` in their name",
            Analysis("callable_search"),
            Table(("public_name:Callable", "kind", "library"), {"public_name": common.TO_CALLABLE}),
            empty=None,
        ),
    ),
)
