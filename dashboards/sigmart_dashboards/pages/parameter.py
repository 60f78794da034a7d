"""One parameter name in one library."""

from dataclasses import replace

from sigmart_dashboards import common
from sigmart_dashboards.declarations import Filter, Page, Panel, Text, To
from sigmart_dashboards.drawings import Bars, LogScale, Part, Stacks, Table
from sigmart_dashboards.sources import Analysis, Counts, Either, Swapped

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
_CALLABLES = Table(
    (
        "public_name:Callable",
        "default",
        "effective:In effect",
        "annotation",
        "kind",
        "shared_with:Same constructor",
    ),
    {"public_name": common.TO_CALLABLE},
)
_RIVALS = (
    Part("only_param", "{param}", "first"),
    Part("with_both", "both", "both"),
    Part("only_rival", "{rival}", "second"),
)
_SCORE = "{with_param} to {with_rival}"
_RIVAL_PANELS = (
    Panel(
        "rival_libraries",
        "`{param}` or `{rival}`, in every library",
        Analysis("rival_places", dict.fromkeys(_SNAPSHOT)),
        Stacks(
            "library",
            _RIVALS,
            _SCORE,
            To("parameter", param="param", rival="rival"),
            as_shares=True,
        ),
        note="Callables that take either name, in the snapshot that stands for each library.",
        empty=None,
        is_wide=False,
    ),
    Panel(
        "rival_modules",
        "`{param}` or `{rival}`, within {library}",
        Analysis("rival_places", {"per_module": True}),
        Stacks("module", _RIVALS, _SCORE, most=8),
        note=f"By the module that defines them, the most mixed first. {common.FROM_SNAPSHOT}",
        empty=None,
        is_wide=False,
    ),
    Panel(
        "rival_rows",
        "Callables that take `{rival}`",
        Swapped(Analysis("param_uses"), "param", by="rival"),
        replace(_CALLABLES, most=8),
        empty="No public callable takes `{rival}` here.",
    ),
)

PAGE = Page(
    path="parameter",
    title="`{param}` in {library}",
    lead="What happens when you leave it out. Click a bar to narrow the other panels to it.",
    under="parameters",
    needs="param",
    controls=(
        replace(common.LIBRARY, options=_LIBRARIES),
        common.RELEASE,
        common.SOURCE,
        Text("rival", "Rival name", "such as axis for dim", "Compare"),
    ),
    filters=_FILTERS,
    in_report=Analysis("report_params"),
    panels=(
        *_RIVAL_PANELS,
        Panel(
            "defaults",
            "Defaults",
            Either(_DEFAULTS, Counts(_USES, (*_SNAPSHOT, "default")), ("annotation", "area")),
            Bars("default", "n", "{n} · {share}", Filter(default="default")),
            note=f"Of the {{of_n:callable}} taking it. {common.FROM_SNAPSHOT}",
            empty="No public callable takes `{param}` here. Remove a filter, or search on the "
            "Parameters page.",
            is_wide=False,
        ),
        Panel(
            "numbers",
            "Numbers, on a log scale",
            Either(
                replace(_DEFAULTS, where=_POSITIVE),
                Counts(replace(_USES, where=_POSITIVE), ("default", "number")),
                ("annotation", "area"),
            ),
            LogScale("default", "number", "n", Filter(default="default")),
            note="A dot's area is the number of callables. Only positive numbers have a place "
            "here.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "areas",
            "Where it is used",
            Counts(_USES, ("area",)),
            Bars("area", "n", "{n} · {share}", Filter(area="area"), most=8),
            note="Of {of_n:callable}, by the start of their public name.",
            empty=None,
            is_wide=False,
        ),
        Panel(
            "annotations",
            "Annotations",
            Either(
                _ANNOTATIONS,
                Counts(replace(_USES, where="annotation IS NOT NULL"), (*_SNAPSHOT, "annotation")),
                ("default", "area"),
            ),
            # They may come from another snapshot than the defaults, so a click goes to that one.
            Bars(
                "annotation",
                "n",
                "{n} · {share}",
                Filter(annotation="annotation", version="version", source="source"),
                most=8,
            ),
            note=f"Of {{of_n:callable}}. {common.FROM_SNAPSHOT}",
            empty=f"No annotation is known for these callables. {common.NEEDS_CODE}",
            is_wide=False,
        ),
        Panel("rows", "Callables that take `{param}`", _USES, _CALLABLES, empty=None),
        Panel(
            "libraries",
            "In every library",
            replace(_LIBRARIES, where="libraries > 1"),
            Stacks(
                "library",
                common.KINDS_OF_DEFAULT,
                "{callables}",
                To("parameter", param="param"),
                detail="commonest",
            ),
            note="Callables that take `{param}`, with their commonest values.",
            empty=None,
        ),
    ),
)
