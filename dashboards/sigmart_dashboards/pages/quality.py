"""How complete the loaded data is, and the problems found while loading it."""

from sigmart_dashboards.charts import Bars, DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import FilterLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_FILTERS = ("code",)
_PROBLEMS = Analysis("load_problems", filters=_FILTERS)

PAGE = Page(
    path="quality",
    title="Data quality",
    lead="This page shows how complete each input is, and what was repaired, skipped or rejected "
    "during loading.",
    menu=(70, "Quality"),
    controls=(common.ANY_LIBRARY,),
    filters=_FILTERS,
    in_report=(),
    panels=(
        Panel(
            "coverage",
            "Completeness of each snapshot",
            Analysis("snapshot_coverage"),
            DataTable(
                (
                    "label:Snapshot",
                    "extent",
                    "unread_modules",
                    "defaults",
                    "share_with_value:Value known",
                    "share_with_effective:Effective value known",
                )
            ),
            note="The shares are of all defaults in the snapshot, including private ones. "
            "The effective value is the one that applies when the argument is omitted.",
        ),
        Panel(
            "codes",
            "Problems by kind",
            GroupCounts(_PROBLEMS, ("code", "outcome")),
            Bars("code", "n", "{n} {outcome}", FilterLink(code="code")),
            note="Loading recorded {of_n:problem} in total.",
            empty="All inputs loaded cleanly. Nothing was repaired, skipped or rejected.",
        ),
        Panel(
            "rows",
            "Problems, most severe first",
            _PROBLEMS,
            DataTable(
                ("severity", "library", "version", "code:Kind", "name:Applies to", "message"),
                max_rows=10,
            ),
            empty=None,
        ),
    ),
)
