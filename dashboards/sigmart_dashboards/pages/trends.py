"""How libraries change over time."""

from dataclasses import replace

from sigmart_dashboards.charts import Bars, Calendar, DataTable
from sigmart_dashboards.framework.declarations import Page, Panel, TextInput
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_PAIR = {"old": "old_id", "new": "new_id"}
_TO_CHANGES = {
    severity: PageLink("compare", {"severity": severity}, **_PAIR)
    for severity in ("breaking", "silent")
}
_FILTERS = ("kind", "dates", "new_version")
_NEEDS_DATES = (
    "This needs two releases of one library with dates. Load a range with "
    "`sigmart run 'NAME>=VERSION'`, or give a dump its date with `--released`."
)


def _rate_panel(name: str, title: str, column: str, kind: str, detail: str) -> Panel:
    rate = f"{column}_per_year"
    return Panel(
        name,
        title,
        Analysis(
            "library_stability", where=f"{rate} IS NOT NULL", order_by=f"{rate} DESC, library"
        ),
        Bars(
            "library",
            rate,
            f"{{{rate}}} a year",
            PageLink("trends#rows", {"kind": kind, "dates": "known"}),
            detail=f"{{{column}}} in {{years}} years; {detail}",
        ),
        is_wide=False,
    )


PAGE = Page(
    path="trends",
    title="Trends",
    lead="Each loaded release is compared with the loaded one before it. A breaking change makes a "
    "call fail. After a silent one, such as a new default, the call runs but may behave "
    "differently.",
    menu=(42, "Trends"),
    controls=(common.ANY_LIBRARY, TextInput("param", "Parameter", "such as tol", "Show")),
    scope=common.ALL_RELEASES,
    filters=_FILTERS,
    in_report=({},),
    panels=(
        replace(
            common.DEFAULTS_OVER_TIME,
            title="Defaults of `{param}` in {library} over time",
            empty="No library has this parameter and two loaded releases.",
            scope="All loaded releases",
        ),
        Panel(
            "calendar",
            "Changes in each release",
            Analysis(
                "dated_counts",
                where="changed_at IS NOT NULL",
                order_by="sum(breaking + silent) OVER (PARTITION BY library, project) DESC, "
                "library, project, changed_at, version_key",
            ),
            Calendar(_TO_CHANGES, "{n} {part} from {old_version} to {new_version}, {changed_at}"),
            note="A change stands at the release that made it, or else at the likeliest one. Each "
            "library has its own scale. Releases without a date are only in the table.",
            empty=_NEEDS_DATES,
        ),
        _rate_panel(
            "default_rates",
            "Changed defaults per year",
            "default_changes",
            "changed default",
            "{per_1000_defaults} a year per 1,000 defaults",
        ),
        _rate_panel(
            "breaking_rates",
            "Breaking changes per year",
            "breaking",
            "breaking",
            "{per_1000_callables} a year per 1,000 callables",
        ),
        Panel(
            "releases",
            "Releases",
            Analysis("release_changes"),
            DataTable(
                (
                    *("library", "old_version:From", "new_version:To", "released_at:Released"),
                    *(
                        "breaking",
                        "silent",
                        "default_changes:Changed defaults",
                        "callables:Callables compared",
                    ),
                ),
                {"new_version": PageLink("compare", **_PAIR), **_TO_CHANGES},
                max_rows=10,
            ),
            note="The callables compared are those of the older release. Unlike the other pages, "
            "this counts those that have a public name but are not exported.",
        ),
        Panel(
            "rows",
            "Proven changes, newest first",
            Analysis("proven_changes", filters=_FILTERS),
            DataTable(
                (
                    *("library", "changed_in:In", "kind", "name", "param:Parameter", "change"),
                    *("old:Was", "new:Now"),
                ),
                {"name": PageLink("callable", name="name", version="version")},
                max_rows=10,
                aliases={"name": "names"},
            ),
            note="The release is an estimate if others before it are not loaded.",
            is_lookup=True,
        ),
    ),
)
