"""The ranking of parameter names."""

from sigmart_dashboards.charts import DataTable, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel, TextInput
from sigmart_dashboards.framework.queries import Analysis
from sigmart_dashboards.pages import common

_RANKING = Analysis("param_ranking", search="param")

PAGE = Page(
    path="parameters",
    title="Parameters",
    lead="These are the parameter names that libraries use most. Each public callable counts "
    "once, no matter how many aliases, overloads or subclasses it has.",
    menu=(20, "Parameters"),
    controls=(
        common.ANY_LIBRARY,
        *common.RELEASE_CONTROLS,
        TextInput("q", "Name contains", "such as seed"),
    ),
    implied=Analysis("earlier_release"),
    panels=(
        Panel(
            "commonest",
            "Most common names",
            _RANKING,
            StackedBars(
                "param",
                "callables",
                "{callables} · {share}",
                common.TO_PARAMETER,
                max_rows=15,
                parts=common.KINDS_OF_DEFAULT,
            ),
            note="Each bar counts the callables that take the parameter. The percentage is their "
            "share of the library's public callables.",
            empty="No parameter name contains this text.",
        ),
        Panel(
            "rows",
            "All names",
            _RANKING,
            DataTable(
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
                    "default_other:Other default",
                    "value_unknown",
                ),
                {"param": common.TO_PARAMETER},
            ),
            note="If one library is selected and an earlier release of it is loaded, the table "
            "also shows the change since that release.",
            empty="No parameter name contains this text.",
        ),
    ),
)
