"""What scanned projects set, and what they leave at its default."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Choice, Filter, Page, Panel, To
from sigmart_dashboards.drawings import Bars, Figure, Figures, Table
from sigmart_dashboards.sources import Analysis

_FILTERS = ("name", "param")
_LINKS = {"name": To("callable", name="name"), "param": common.TO_PARAMETER}
_SCANS = Analysis("chosen_scans", {"project": None})

PAGE = Page(
    path="usage",
    title="What callers set, and what they leave alone",
    lead="The calls that `sigmart usage` resolved in your projects. Each place in the code counts "
    "once, however often it runs.",
    menu=(60, "Usage"),
    controls=(
        Choice(
            "library",
            "Library",
            Analysis("scanned_releases", {"library": None}),
            "library",
            "{library}",
            resets=("version", "project", *_FILTERS),
        ),
        Choice(
            "version",
            "Release",
            Analysis("scanned_releases"),
            "version",
            "{version}",
            "Latest scan",
            resets=("project",),
        ),
        Choice("project", "Project", _SCANS, "project", "{project}", "All projects"),
    ),
    filters=_FILTERS,
    in_report=Analysis("scanned_releases"),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("usage_totals"),
            Figures(
                (
                    Figure("calls", "calls to {callables:callable} of {library} {version}"),
                    Figure("share_set", "of their optional parameters are set"),
                    Figure("share_default", "of those are set to the default"),
                    Figure("untouched", "optional parameters are never set"),
                )
            ),
            empty="No project is loaded for this library. "
            "Load one with `sigmart usage PATH --against LIBRARY VERSION`.",
        ),
        Panel(
            "callables",
            "Most called",
            Analysis("callable_usage"),
            Bars("name", "calls", link=Filter(name="name"), most=10),
            empty=None,
            is_wide=False,
        ),
        Panel(
            "values",
            "Values that are passed",
            Analysis("values_passed", filters=_FILTERS),
            Table(("name:Callable", "param:Parameter", "value", "calls"), _LINKS, most=10),
            note="A dash is a value that is computed at run time.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "rows",
            "How often each parameter is set",
            Analysis("param_usage", filters=_FILTERS),
            Table(
                (
                    *("name:Callable", "param:Parameter", "default_value:Default", "calls"),
                    *("times_set:Set", "set_to_default:To its default", "unknown"),
                    "share_set:Share set",
                ),
                {**_LINKS, "param": Filter(name="name", param="param")},
            ),
            note="Unknown: a `*` or `**` may pass it. The share is of the other calls.",
            empty=None,
        ),
        Panel(
            "untouched",
            "Never set",
            Analysis("untouched_params", filters=_FILTERS),
            Table(
                ("name:Callable", "param:Parameter", "default_value:Default", "calls"), _LINKS, 10
            ),
            note="Every one of these calls relies on the default.",
            empty=None,
        ),
        Panel(
            "projects",
            "Projects",
            Analysis("chosen_scans"),
            Table(
                (
                    *("project", "files", "skipped:Not read", "library_calls:Library calls"),
                    *("other_calls:Other calls", "unresolved_calls:Not resolved"),
                )
            ),
            note="A call that is not resolved may be one to the library, and is not counted above.",
            empty=None,
        ),
    ),
)
