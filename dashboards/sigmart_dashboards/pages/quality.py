"""How far the numbers can be trusted."""

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Filter, Page, Panel
from sigmart_dashboards.drawings import Bars, Table
from sigmart_dashboards.sources import Analysis, Counts

_FILTERS = ("code",)
_PROBLEMS = Analysis("load_problems", filters=_FILTERS)

PAGE = Page(
    path="quality",
    title="Data quality",
    lead="What each input can tell, and what was repaired, skipped or rejected on the way in.",
    menu=(70, "Quality"),
    controls=(common.ANY_LIBRARY,),
    filters=_FILTERS,
    in_report=(),
    panels=(
        Panel(
            "coverage",
            "What each snapshot knows",
            Analysis("snapshot_coverage"),
            Table(
                (
                    "label:Snapshot",
                    "extent",
                    "unread_modules",
                    "defaults",
                    "share_with_value:Value known",
                    "share_with_effective:Effect known",
                )
            ),
            note="Shares are of all its defaults, private ones too. "
            "The effect is what applies when the argument is left out.",
        ),
        Panel(
            "codes",
            "Problems by kind",
            Counts(_PROBLEMS, ("code", "outcome")),
            Bars("code", "n", "{n} {outcome}", Filter(code="code")),
            note="{of_n:problem}.",
            empty="Every input was read as it stood: nothing was repaired, skipped or rejected.",
        ),
        Panel(
            "rows",
            "Problems, the worst first",
            _PROBLEMS,
            Table(
                ("severity", "library", "version", "code:Kind", "name:Concerns", "message"), most=10
            ),
            empty=None,
        ),
    ),
)
