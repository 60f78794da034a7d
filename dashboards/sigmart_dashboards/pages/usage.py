"""What scanned projects set, and what they leave at its default."""

from sigmart_dashboards.charts import Bars, DataTable, Figure, Figures
from sigmart_dashboards.framework.declarations import Dropdown, Page, Panel
from sigmart_dashboards.framework.links import FilterLink, PageLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_FILTERS = ("name", "param")
_LINKS = {"name": PageLink("callable", name="name"), "param": common.TO_PARAMETER}
_SCANS = Analysis("chosen_scans", {"project": None})
_CALLED = "to {callables:callable} of {library} {version}"

PAGE = Page(
    path="usage",
    title="Which parameters your projects set",
    lead="These are the calls that `sigmart usage` resolved in your projects. Each call "
    "site counts once, no matter how often it runs.",
    menu=(60, "Usage"),
    controls=(
        Dropdown(
            "library",
            "Library",
            Analysis("scanned_releases", {"library": None}),
            "library",
            "{library}",
            resets=("version", "project", *_FILTERS),
        ),
        Dropdown(
            "version",
            "Release",
            Analysis("scanned_releases"),
            "version",
            "{version}",
            "Latest scan",
            resets=("project",),
        ),
        Dropdown("project", "Project", _SCANS, "project", "{project}", "All projects"),
    ),
    scope="{library} {version} {project}",
    implied=Analysis("scanned_releases"),
    filters=_FILTERS,
    in_report=Analysis("scanned_releases"),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("usage_totals"),
            Figures(
                (
                    Figure("calls", f"calls {_CALLED}", f"call {_CALLED}"),
                    Figure("share_set", "of their optional parameters are set"),
                    Figure("share_default", "of those are set to the default"),
                    Figure(
                        "untouched",
                        "optional parameters are never set",
                        "optional parameter is never set",
                    ),
                )
            ),
            empty="No project has been scanned for these calls yet. "
            "Load one with `sigmart usage PATH --against LIBRARY VERSION`.",
        ),
        Panel(
            "callables",
            "Most called",
            Analysis("callable_usage"),
            Bars("name", "calls", link=FilterLink("calls", name="name"), max_rows=10),
            is_wide=False,
        ),
        Panel(
            "values",
            "Values that are passed",
            Analysis("values_passed", filters=_FILTERS),
            DataTable(("name:Callable", "param:Parameter", "value", "calls"), _LINKS, max_rows=10),
            note="A dash is a value computed at run time, or a string that was not stored.",
            is_wide=False,
        ),
        Panel(
            "rows",
            "How often each parameter is set",
            Analysis("param_usage", filters=_FILTERS),
            DataTable(
                (
                    *("name:Callable", "param:Parameter", "default_value:Default", "calls"),
                    *("times_set:Set", "set_to_default:Set to the default", "unknown"),
                    "share_set:Share set",
                ),
                {**_LINKS, "param": FilterLink(name="name", param="param")},
            ),
            note="Unknown counts the calls in which a `*` or `**` argument may pass the parameter. "
            "The share excludes those calls.",
        ),
        Panel(
            "untouched",
            "Never set",
            Analysis("untouched_params", filters=_FILTERS),
            DataTable(
                ("name:Callable", "param:Parameter", "default_value:Default", "calls"), _LINKS, 10
            ),
            note="Every one of these calls relies on the default.",
        ),
        Panel(
            "calls",
            "Calls",
            Analysis("counted_calls", filters=("name",), order_by="project, file, line, site_id"),
            DataTable(("name:Callable", "project", "file", "cell", "line"), _LINKS, max_rows=10),
            is_lookup=True,
        ),
        Panel(
            "projects",
            "Projects",
            Analysis("chosen_scans"),
            DataTable(
                (
                    *("project", "files", "skipped:Skipped files", "library_calls:Library calls"),
                    *("other_calls:Other calls", "unresolved_calls:Not resolved"),
                )
            ),
            note="An unresolved call may be a call to the library, but it is not counted above.",
        ),
    ),
)
