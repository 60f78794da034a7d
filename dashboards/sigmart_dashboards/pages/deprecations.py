"""What a release deprecates, since when, and what replaces it."""

from sigmart_dashboards.charts import DataTable, Figure, Figures
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_FILTERS = ("since", "removal")
_NEWEST_FIRST = "since = 'not stated', internal.release_numbers(since) DESC"
_WAIT = "from notice to removal: the median of {timed:removal}"
_NOTICES = Analysis("release_deprecations", filters=_FILTERS)

PAGE = Page(
    path="deprecations",
    title="Deprecations in {library}",
    lead="These names and parameters still work, but the library means to remove them.",
    menu=(46, "Deprecations"),
    controls=(common.LIBRARY, *common.RELEASE_CONTROLS),
    filters=_FILTERS,
    in_report=Analysis("report_libraries"),
    panels=(
        common.counts_by(
            "since",
            "since",
            "Deprecated since",
            _NOTICES,
            note="The bars count {of_n:deprecation}, by the version that the notice states.",
            order_by=_NEWEST_FIRST,
        ),
        common.counts_by(
            "removal",
            "removal",
            "To be removed in",
            _NOTICES,
            order_by="internal.release_numbers(removal)",
        ),
        Panel(
            "rows",
            "What is deprecated",
            _NOTICES,
            DataTable(
                (
                    *("public_name:Name", "param:Parameter", "since"),
                    *("first_version:First seen in", "removal", "replacement:Use instead"),
                    "message",
                ),
                {"public_name": common.TO_CALLABLE},
                max_rows=10,
                aliases={"public_name": "names"},
            ),
            note="A definition counts once, under however many names it is reached. First seen in "
            "is the oldest loaded release that has the notice.",
            empty="No deprecation is known in this release.",
            dumps_lack="A catalog records none, and a mypy cache only a few.",
        ),
        Panel(
            "lifetimes",
            "Past removals",
            Analysis("deprecation_summary"),
            Figures(
                (
                    Figure("removals", "past removals", "past removal"),
                    Figure("deprecated", "were deprecated first", "was deprecated first"),
                    Figure(
                        "without_notice",
                        "had no notice that sigmart can read; unknown for {unknown}",
                    ),
                    Figure("median_days", f"days {_WAIT}", f"day {_WAIT}"),
                )
            ),
            scope=common.ALL_RELEASES,
        ),
    ),
)
