"""The parameters that have one default."""

from sigmart_dashboards.charts import Bars, DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import FilterLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts, RemappedKey
from sigmart_dashboards.pages import common

_FILTERS = ("param", "area")
_USES = Analysis("param_uses", {"param": None}, filters=_FILTERS)

PAGE = Page(
    path="default",
    title="Parameters with `{default}` in {library}",
    lead="These public parameters have the same default, or the same lack of one.",
    parent="parameters",
    required_key="default",
    controls=(common.ANY_LIBRARY, *common.RELEASE_CONTROLS, common.EFFECTIVE),
    filters=_FILTERS,
    panels=(
        Panel(
            "params",
            "By name",
            RemappedKey(GroupCounts(_USES, ("param",)), "value", by="default"),
            Bars("param", "n", "{n} · {share}", FilterLink(param="param"), max_rows=10),
            note="The bars count {of_n:parameter}.",
            empty="No public parameter has this default.",
            is_wide=False,
        ),
        Panel(
            "areas",
            "Where it is used",
            RemappedKey(GroupCounts(_USES, ("area",)), "value", by="default"),
            Bars("area", "n", "{n} · {share}", FilterLink(area="area"), max_rows=10),
            note="The bars count {of_n:parameter} by the start of the callable's name.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "rows",
            "Parameters",
            RemappedKey(_USES, "value", by="default"),
            DataTable(
                (
                    *("public_name:Callable", "param:Parameter", "effective:Effective default"),
                    "description",
                ),
                {"public_name": common.TO_CALLABLE, "param": common.TO_PARAMETER},
            ),
            empty=None,
        ),
    ),
)
