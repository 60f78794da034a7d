"""One idea across libraries, under whichever name each gives it."""

from dataclasses import replace

from sigmart_dashboards.charts import Bars, DataTable, LogScale
from sigmart_dashboards.framework.declarations import Dropdown, Page, Panel
from sigmart_dashboards.framework.links import FilterLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_FILTERS = ("used_in", "param", "default")
_USES = Analysis("concept_uses", filters=_FILTERS)
_PARAMS = Analysis("concept_choices", where="kind = 'parameter'")
_CALLABLES = Analysis("concept_choices", where="kind = 'callable' AND libraries > 0")

PAGE = Page(
    path="concepts",
    title="`{concept}` across libraries",
    lead="Libraries give one idea different names, such as `eps` and `epsilon`.",
    hint="Add your own concepts with the key concepts in sigmart.toml.",
    menu=(14, "Concepts"),
    controls=(
        Dropdown("concept", "Concept", _PARAMS, "concept", "{concept}"),
        Dropdown("callable", "Of", _CALLABLES, "concept", "{concept}", "All callables"),
        common.EFFECTIVE,
    ),
    scope=common.NEWEST_RELEASES,
    filters=_FILTERS,
    in_report=({},),
    panels=(
        Panel(
            "names",
            "What each library calls it",
            GroupCounts(_USES, ("used_in", "param"), "used_in AS library"),
            Bars("param", "n", link=FilterLink(used_in="used_in", param="param")),
            note="Each bar counts the callables of one library that take the name.",
            empty="No loaded library has a parameter of this concept here.",
            is_wide=False,
        ),
        Panel(
            "defaults",
            "Defaults in each library",
            GroupCounts(_USES, ("used_in", "default"), "used_in AS library"),
            Bars("default", "n", link=FilterLink(used_in="used_in", default="default")),
            is_wide=False,
        ),
        Panel(
            "numbers",
            "Numbers, on a log scale",
            GroupCounts(replace(_USES, where=common.POSITIVE), ("used_in", "number", "default")),
            LogScale("used_in", FilterLink(used_in="used_in", default="default")),
            note=common.LOG_SCALE_NOTE,
        ),
        Panel(
            "rows",
            "Callables",
            _USES,
            DataTable(
                (
                    *("used_in:Library", "public_name:Callable", "param:Parameter", "default"),
                    *("effective:Effective default", "description"),
                ),
                {"public_name": common.TO_CALLABLE_IN_RELEASE, "param": common.TO_PARAMETER},
            ),
            note="A shared name can hide another meaning, so read the descriptions.",
            is_lookup=True,
        ),
    ),
)
