"""The defaults of several libraries, side by side."""

from dataclasses import replace

from sigmart_dashboards.charts import DataTable, LogScale
from sigmart_dashboards.framework.declarations import Dropdown, Page, Panel, Switch, TextInput
from sigmart_dashboards.framework.links import FilterLink
from sigmart_dashboards.framework.queries import SCOPE, Analysis, GroupCounts
from sigmart_dashboards.pages import common

_AGREEMENT = Analysis("default_agreement")
_DEFAULTS = Analysis("compared_defaults", filters=("name", "used_in", "default"))

PAGE = Page(
    path="libraries",
    title="Libraries side by side",
    lead="One parameter name can have another default in each library, or several in one.",
    hint="Click a name to see its numbers, or a cell to see its callables.",
    menu=(12, "Side by side"),
    opens_on_all=True,
    controls=(
        Dropdown(
            "libraries",
            "Libraries",
            Analysis("snapshot_choices", {"library": None}, where="NOT is_stub"),
            "choice",
            "{choice}",
            "The ten largest",
            resets=(*SCOPE, "name"),
            is_multiple=True,
        ),
        Switch("by_concept", "Rows", {"": "Parameters", "true": "Concepts"}, resets=("name",)),
        common.EFFECTIVE,
        TextInput("name", "Name in detail", "such as eps", "Show"),
    ),
    filters=("used_in", "default"),
    # The name with the most to show on a log scale.
    implied=replace(
        _AGREEMENT,
        columns="name",
        order_by="sum(sqrt(greatest(positive_numbers - 1, 0))) OVER (PARTITION BY name) DESC, name",
    ),
    in_report=({}, {"by_effective": "true"}, {"by_concept": "true"}),
    panels=(
        Panel(
            "agreement",
            "Commonest default, and how many agree",
            _AGREEMENT,
            common.agreement_map(
                FilterLink("rows", ("default",), name="name", used_in="used_in"),
                FilterLink("values", ("used_in", "default"), name="name"),
                12,
            ),
            note=common.AGREEMENT_NOTE,
            empty="No default value is known for these names.",
            dumps_lack=common.NEEDS_VALUES,
        ),
        Panel(
            "values",
            "Numbers for `{name}`, on one log scale",
            GroupCounts(
                replace(_DEFAULTS, filters=("name",), where=common.POSITIVE),
                ("name", "used_in", "number", "default"),
                order_by="min(place)",
            ),
            LogScale("used_in", FilterLink(used_in="used_in", default="default")),
            note=common.LOG_SCALE_NOTE,
            empty="No default of `{name}` is known to be a positive number.",
        ),
        Panel(
            "rows",
            "Known defaults of `{name}`",
            _DEFAULTS,
            DataTable(
                ("used_in:In", "public_name:Callable", "param:Parameter", "default"),
                {"public_name": common.TO_CALLABLE_IN_RELEASE, "param": common.TO_PARAMETER},
            ),
            is_lookup=True,
        ),
    ),
)
