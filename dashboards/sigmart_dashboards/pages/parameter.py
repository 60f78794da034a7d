"""How one parameter name is used in a library."""

from dataclasses import replace

from sigmart_dashboards.charts import Bars, DataTable, LogScale, Segment, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel, TextInput
from sigmart_dashboards.framework.links import FilterLink, PageLink
from sigmart_dashboards.framework.queries import Analysis, Conditional, GroupCounts, RemappedKey
from sigmart_dashboards.pages import common

_FILTERS = ("default", "annotation", "area")
_USES = Analysis("param_uses", filters=_FILTERS)
_SNAPSHOT = ("library", "version", "source")
_COUNTS = "callables AS n, of_callables AS of_n, share"
_DEFAULTS = Analysis(
    "param_defaults",
    columns=f'library, version, source, coalesce(value, state) AS "default", number, {_COUNTS}',
)
_ANNOTATIONS = Analysis(
    "param_annotations",
    columns=f"library, version, source, coalesce(annotation, 'not annotated') AS annotation, "
    f"{_COUNTS}",
)
_POSITIVE = "number > 0 AND isfinite(number)"
_LIBRARIES = Analysis("param_libraries")
_CALLABLES = DataTable(
    (
        "public_name:Callable",
        "default",
        "effective:Effective default",
        "annotation",
        "kind",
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
        Analysis("competing_param_counts", dict.fromkeys(_SNAPSHOT)),
        StackedBars(
            "library",
            _NAME_SEGMENTS,
            _SCORE,
            PageLink("parameter", param="param", rival="rival"),
            as_shares=True,
        ),
        note="Each bar counts the callables of one library that take either name.",
        empty=None,
        is_wide=False,
    ),
    Panel(
        "rival_modules",
        "`{param}` or `{rival}`, within {library}",
        Analysis("competing_param_counts", {"per_module": True}),
        StackedBars("module", _NAME_SEGMENTS, _SCORE, max_rows=8),
        note=f"Modules that use both names most often come first. {common.FROM_SNAPSHOT}",
        empty=None,
        is_wide=False,
    ),
    Panel(
        "rival_rows",
        "Callables that take `{rival}`",
        RemappedKey(Analysis("param_uses"), "param", by="rival"),
        replace(_CALLABLES, max_rows=8),
        empty="No public callable takes `{rival}` in this snapshot.",
    ),
)

PAGE = Page(
    path="parameter",
    title="`{param}` in {library}",
    lead="This page shows what happens when you omit the argument. "
    "Click a bar to filter the other panels.",
    parent="parameters",
    required_key="param",
    controls=(
        replace(common.LIBRARY, options=_LIBRARIES),
        common.RELEASE,
        common.SOURCE,
        TextInput("rival", "Alternative name", "such as axis for dim", "Compare"),
    ),
    filters=_FILTERS,
    in_report=Analysis("report_params"),
    panels=(
        *_ALTERNATIVE_NAME_PANELS,
        Panel(
            "defaults",
            "Defaults",
            Conditional(
                _DEFAULTS, GroupCounts(_USES, (*_SNAPSHOT, "default")), ("annotation", "area")
            ),
            Bars("default", "n", "{n} · {share}", FilterLink(default="default")),
            note=f"The shares are of the {{of_n:callable}} with this parameter. "
            f"{common.FROM_SNAPSHOT}",
            empty="No public callable takes `{param}` in this selection. Remove a filter, or "
            "search on the Parameters page.",
            is_wide=False,
        ),
        Panel(
            "numbers",
            "Numbers, on a log scale",
            Conditional(
                replace(_DEFAULTS, where=_POSITIVE),
                GroupCounts(replace(_USES, where=_POSITIVE), ("default", "number")),
                ("annotation", "area"),
            ),
            LogScale("default", "number", "n", FilterLink(default="default")),
            note="The area of a dot shows the number of callables. Zero and negative values are "
            "not shown.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "areas",
            "Where it is used",
            GroupCounts(_USES, ("area",)),
            Bars("area", "n", "{n} · {share}", FilterLink(area="area"), max_rows=8),
            note="This chart groups {of_n:callable} by the start of their public name.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "annotations",
            "Annotations",
            Conditional(
                _ANNOTATIONS,
                GroupCounts(
                    replace(_USES, where="annotation IS NOT NULL"), (*_SNAPSHOT, "annotation")
                ),
                ("default", "area"),
            ),
            # Annotations may come from another snapshot, so the link selects that snapshot.
            Bars(
                "annotation",
                "n",
                "{n} · {share}",
                FilterLink(annotation="annotation", version="version", source="source"),
                max_rows=8,
            ),
            note=f"The shares are of {{of_n:callable}}. {common.FROM_SNAPSHOT}",
            empty=f"No annotation is known for these callables. {common.NEEDS_CODE}",
            is_wide=False,
        ),
        Panel("rows", "Callables that take `{param}`", _USES, _CALLABLES, empty=None),
        Panel(
            "libraries",
            "In every library",
            replace(_LIBRARIES, where="libraries > 1"),
            StackedBars(
                "library",
                common.KINDS_OF_DEFAULT,
                "{callables}",
                PageLink("parameter", param="param"),
                detail="commonest",
            ),
            note="Each bar counts the callables that take `{param}`. The most common defaults are "
            "listed below it.",
            empty=None,
        ),
    ),
)
