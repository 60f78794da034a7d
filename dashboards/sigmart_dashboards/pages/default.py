"""The parameters that have one default."""

from sigmart_dashboards.charts import DataTable
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_FILTERS = ("param", "area")
_USES = Analysis("param_uses", {"param": None}, filters=_FILTERS)

PAGE = Page(
    path="default",
    title="Parameters with `{value}` in {library}",
    lead="These public parameters have the same default, or the same lack of one.",
    parent="parameters",
    required_key="value",
    controls=(common.ANY_LIBRARY, *common.RELEASE_CONTROLS, common.EFFECTIVE),
    filters=_FILTERS,
    panels=(
        common.counts_by(
            "param",
            "params",
            "By name",
            _USES,
            note="The bars count {of_n:parameter}.",
            empty="No public parameter has this default.",
        ),
        common.counts_by(
            "area",
            "areas",
            "Where it is used",
            _USES,
            note="The bars count {of_n:parameter} by the start of the callable's name.",
        ),
        Panel(
            "rows",
            "Parameters",
            _USES,
            DataTable(
                (
                    *("public_name:Callable", "param:Parameter", "effective:Effective default"),
                    "description",
                ),
                {"public_name": common.TO_CALLABLE, "param": common.TO_PARAMETER},
            ),
        ),
    ),
)
