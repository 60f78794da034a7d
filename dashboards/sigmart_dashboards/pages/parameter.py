"""How one parameter name is used in a library."""

from dataclasses import replace

from sigmart_dashboards.charts import DataTable, LogScale, Segment, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel, TextInput
from sigmart_dashboards.framework.links import FilterLink, PageLink
from sigmart_dashboards.framework.queries import SCOPE, Analysis, GroupCounts, RemappedKey
from sigmart_dashboards.pages import common

_FILTERS = ("default", "default_kind", "annotation", "area")
_USES = Analysis("param_uses", filters=_FILTERS)
_ALL_LIBRARIES = Analysis("param_libraries", dict.fromkeys((*SCOPE, "by_effective")))
_EVERY_LIBRARY = "{release}, and the newest release of each other library"
_CALLABLES = DataTable(
    (
        "public_name:Callable",
        "default",
        "effective:Effective default",
        "annotation",
        "choices:Accepts",
        "description",
        "shared_with:Same constructor",
    ),
    {"public_name": common.TO_CALLABLE},
)
_NAME_SEGMENTS = (
    Segment("only_param", "{param}", "first"),
    Segment("with_both", "both", "both"),
    Segment("only_rival", "{rival}", "second"),
)
_SCORE = "{with_param} to {with_rival}"
_ALTERNATIVE_NAME_PANELS = (
    Panel(
        "rival_libraries",
        "`{param}` or `{rival}`, in every library",
        Analysis("rival_libraries"),
        StackedBars(
            "library",
            "of_callables",
            _SCORE,
            PageLink("parameter", param="param", rival="rival"),
            parts=_NAME_SEGMENTS,
            as_shares=True,
        ),
        note="Each bar counts the callables of one library that take either name.",
        scope=_EVERY_LIBRARY,
        is_wide=False,
    ),
    Panel(
        "rival_modules",
        "`{param}` or `{rival}`, within {library}",
        Analysis(
            "competing_params",
            {"per_module": True},
            columns="*, with_param - with_both AS only_param, with_rival - with_both AS only_rival",
            order_by="least(with_param, with_rival) DESC, of_callables DESC, module",
        ),
        StackedBars("module", "of_callables", _SCORE, parts=_NAME_SEGMENTS, max_rows=8),
        note="Modules that use both names most often come first.",
        is_wide=False,
    ),
    Panel(
        "rival_rows",
        "Callables that take `{rival}`",
        RemappedKey(Analysis("param_uses"), "param", by="rival"),
        replace(_CALLABLES, max_rows=8),
        empty="No public callable takes `{rival}` in this release.",
    ),
)

PAGE = Page(
    path="parameter",
    title="`{param}` in {library}",
    lead="This is what happens when you omit the argument.",
    hint="Click a bar to filter the other panels.",
    parent="parameters",
    required_key="param",
    controls=(
        replace(common.LIBRARY, options=_ALL_LIBRARIES, value="library", text="{library}"),
        *common.RELEASE_CONTROLS,
        common.EFFECTIVE,
        TextInput("rival", "Alternative name", "such as axis for dim", "Compare"),
    ),
    filters=_FILTERS,
    in_report=Analysis("report_params"),
    panels=(
        *_ALTERNATIVE_NAME_PANELS,
        common.counts_by(
            "default",
            "defaults",
            "Defaults",
            _USES,
            note="The bars count {of_n:callable} with this parameter.",
            empty="No public callable takes `{param}` in this release.",
        ),
        Panel(
            "numbers",
            "Numbers, on a log scale",
            GroupCounts(replace(_USES, where=common.POSITIVE), ("area", "number", "default")),
            LogScale("area", FilterLink(area="area", default="default"), max_rows=10),
            note=common.LOG_SCALE_NOTE,
            is_wide=False,
        ),
        common.counts_by(
            "area",
            "areas",
            "Where it is used",
            _USES,
            note="The bars count {of_n:callable} by the start of their public name.",
        ),
        common.counts_by(
            "annotation",
            "annotations",
            "Annotations",
            replace(_USES, where="annotation IS NOT NULL"),
            note="The bars count {of_n:callable} whose input records annotations.",
        ),
        Panel("rows", "Callables that take `{param}`", _USES, _CALLABLES),
        common.DEFAULTS_OVER_TIME,
        Panel(
            "libraries",
            "In every library",
            Analysis("param_libraries"),
            StackedBars(
                "library",
                "callables",
                link=PageLink("parameter", param="param"),
                parts=common.KINDS_OF_DEFAULT,
                detail="`{commonest}`",
                min_rows=2,
            ),
            note="Each bar counts the callables that take `{param}`. The most common defaults are "
            "listed below it.",
            scope=_EVERY_LIBRARY,
        ),
    ),
)
