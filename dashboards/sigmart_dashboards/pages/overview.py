"""What is loaded, and the most interesting findings."""

from sigmart_dashboards.charts import Bars, DataTable, Figure, Figures, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_NEW = {"library": "new_library", "version": "new_version", "source": "new_source"}
_READ = "read from {snapshots:input}"
_TO_INPUT = PageLink("library", version="version", source="source", snapshot="snapshot_id")
_CONTENTS = (
    "choice AS library, nullif(count(DISTINCT release_key), 0) AS releases, "
    "arg_min(version, release_key) AS oldest_version, "
    "arg_max(version, release_key) AS newest_version, max(released_at) AS last_released, "
    "string_agg(DISTINCT kind_of_input, ', ' ORDER BY kind_of_input) AS read_from"
)

PAGE = Page(
    path="",
    title="What happens when you leave an argument out?",
    lead="sigmart has read the functions, classes and methods (callables) of the libraries below, "
    "with their parameters and default values. Click any finding or bar to see the rows behind it.",
    menu=(10, "Overview"),
    controls=(common.ANY_LIBRARY,),
    implied=Analysis(
        "snapshot_pair",
        columns="* EXCLUDE (old, new)",
        # Without values on both sides, "no default changed" would be true of any two releases.
        where="is_upgrade AND knows_values",
    ),
    in_report=(),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("warehouse_totals"),
            Figures(
                (
                    Figure("libraries", "libraries: {names}", "library: {names}"),
                    Figure("releases", f"releases in all, {_READ}", f"release, {_READ}"),
                    Figure("callables", "public callables"),
                    Figure("params", "named parameters"),
                    Figure("share_optional", "of them have a default"),
                )
            ),
        ),
        Panel(
            "contents",
            "What is loaded",
            GroupCounts(Analysis("loaded_inputs"), ("choice",), _CONTENTS, order_by="min(place)"),
            DataTable(
                (
                    *("library", "releases", "oldest_version:Oldest", "newest_version:Newest"),
                    *("last_released", "n:Inputs", "read_from"),
                ),
                {"library": common.TO_LIBRARY},
                max_rows=5,
            ),
            note="An input is a file or folder that sigmart has read. Python code (`source`) gives "
            "every fact. A `catalog` is a JSON list of signatures, without annotations. A `mypy` "
            "cache is what that type checker saved, without the values of defaults. Partial "
            "inputs are added up, as in `catalog+mypy`, unless they state different versions.",
            scope=common.ALL_RELEASES,
        ),
        Panel(
            "findings",
            "Highlights",
            Analysis("headline_findings"),
            common.FINDINGS,
            empty=f"There is too little data for any highlights. {common.NEEDS_VALUES}",
        ),
        Panel(
            "changed",
            "Defaults that changed",
            Analysis(
                "stored_changes",
                otherwise="computed_changes",
                columns="name, param, old, new, note",
                where="change = 'default_changed' AND severity = 'silent'",
            ),
            DataTable(
                ("name:Callable", "param:Parameter", "old:Was", "new:Now", "note"),
                {
                    "name": PageLink("callable", name="name", **_NEW),
                    "param": PageLink("parameter", param="param", **_NEW),
                },
                max_rows=6,
            ),
            note="Code that omits these arguments still runs, but may behave differently. "
            "These are the two newest releases of one library. Use the Compare page for others.",
            empty="No default is known to have changed. The Compare page lists other changes.",
            scope="{old_label} to {new_label}",
            is_slow=True,
        ),
        Panel(
            "conflicts",
            "Parameters with the most different defaults",
            Analysis("conflicting_defaults"),
            Bars(
                "param",
                "different_values",
                "{different_values} values",
                PageLink("parameter", {"default_kind": "value"}, param="param"),
                detail="in {callables:callable}: `{commonest}`",
                max_rows=8,
            ),
            note="Each bar counts the different defaults of one parameter name, excluding None.",
            empty=f"No parameter is known to have two different defaults. {common.NEEDS_VALUES}",
            is_wide=False,
        ),
        Panel(
            "commonest",
            "Most common parameters",
            Analysis("commonest_params"),
            StackedBars(
                "param",
                common.KINDS_OF_DEFAULT,
                "{callables} · {share}",
                common.TO_PARAMETER,
                max_rows=13,
                size="callables",
            ),
            note="Each bar counts the callables that take the parameter. The percentage is their "
            "share of the library's public callables.",
            empty="No public callable takes a named parameter.",
            is_wide=False,
        ),
        Panel(
            "libraries",
            "Required or optional?",
            Analysis("default_shares", order_by="params DESC, library"),
            StackedBars(
                "library",
                common.KINDS_OF_DEFAULT,
                "of {params}",
                common.TO_LIBRARY,
                as_shares=True,
                size="params",
            ),
            note="Each bar divides the named public parameters of one library by kind of default.",
            empty=None,
        ),
        Panel(
            "loaded",
            "Inputs",
            Analysis("loaded_inputs"),
            DataTable(
                (
                    "library",
                    "version",
                    "released_at:Released",
                    "kind_of_input:Read from",
                    "callables:Signatures",
                    "params:Parameters",
                    "defaults",
                    "warnings",
                    "file:Input",
                ),
                {"library": _TO_INPUT, "file": _TO_INPUT},
            ),
            note="Each row is one library as one input describes it. These counts include private "
            "callables.",
            scope=common.ALL_RELEASES,
        ),
    ),
)
