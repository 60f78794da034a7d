"""How defaults are distributed, what changed lately, and what is loaded."""

from sigmart_dashboards.charts import Bars, DataTable, Figure, Figures, Segment, StackedBars
from sigmart_dashboards.framework.declarations import Page, Panel
from sigmart_dashboards.framework.links import PageLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_READ = "read from {snapshots:input}"
_CONTENTS = (
    "choice AS library, nullif(count(DISTINCT release_key), 0) AS releases, "
    "arg_min(version, release_key) AS oldest_version, "
    "arg_max(version, release_key) AS newest_version, max(released_at) AS last_released, "
    "string_agg(DISTINCT kind_of_input, ', ' ORDER BY kind_of_input) AS read_from"
)
_KINDS_OF_CHANGE = (
    Segment("breaking", "breaking", "breaking"),
    Segment("default_changes", "changed default", "silent"),
    Segment("other_silent", "other silent change", "required"),
)
_ROWS = 8

PAGE = Page(
    path="",
    title="What happens when you leave an argument out?",
    lead="These are the defaults of public functions, classes and methods (callables).",
    hint="Click any bar, cell or finding to see the rows behind it.",
    menu=(10, "Overview"),
    opens_on_all=True,
    controls=(common.ANY_LIBRARY, *common.RELEASE_CONTROLS),
    in_report=({},),
    panels=(
        Panel(
            "totals",
            "Totals",
            Analysis("warehouse_totals"),
            Figures(
                (
                    Figure("libraries", "libraries: {names}", "library: {names}"),
                    Figure("releases", f"releases, {_READ}", f"release, {_READ}"),
                    Figure("callables", "public callables", "public callable"),
                    Figure("params", "named parameters", "named parameter"),
                    Figure("share_optional", "of them have a default"),
                )
            ),
        ),
        Panel(
            "values",
            "Most common defaults",
            Analysis("default_ranking"),
            Bars(
                "default",
                "n",
                "{n} · {share}",
                PageLink("default", value="default"),
                max_rows=_ROWS,
            ),
            note="The bars count {of_n:parameter} by their default as it is written.",
            empty="No public callable takes a named parameter.",
            is_wide=False,
        ),
        Panel(
            "lately",
            "What changed lately",
            Analysis("release_changes", where="is_last_change"),
            StackedBars(
                "library",
                "proven",
                "{proven} · {old_version} to {new_version}",
                PageLink("trends#rows", new_version="new_version"),
                parts=_KINDS_OF_CHANGE,
                max_rows=_ROWS,
            ),
            note="Each bar counts proven changes, in the last release that has any.",
            scope="{library}, newest first",
            is_wide=False,
        ),
        Panel(
            "libraries",
            "Required or optional?",
            Analysis("known_shares"),
            StackedBars(
                "library",
                "params",
                "of {params}",
                common.TO_LIBRARY,
                parts=common.KINDS_OF_DEFAULT,
                as_shares=True,
                max_rows=_ROWS,
                min_rows=2,
            ),
            note="Each bar divides the named parameters of one library by kind of default.",
            is_wide=False,
        ),
        Panel(
            "commonest",
            "Most common parameters",
            Analysis("commonest_params"),
            StackedBars(
                "param",
                "callables",
                "{callables} · {share}",
                common.TO_PARAMETER,
                parts=common.KINDS_OF_DEFAULT,
                max_rows=_ROWS,
            ),
            note="Each bar counts callables, with their share of those in the library.",
            is_wide=False,
        ),
        Panel(
            "agreement",
            "Defaults side by side",
            Analysis("default_agreement"),
            common.agreement_map(
                PageLink("libraries#rows", name="name", used_in="used_in"),
                PageLink("libraries#values", name="name"),
                _ROWS,
            ),
            note=common.AGREEMENT_NOTE,
            empty="No default value is known.",
            dumps_lack=common.NEEDS_VALUES,
            is_lookup=True,  # the report has a section for it
        ),
        Panel("findings", "Highlights", Analysis("headline_findings"), common.FINDINGS),
        Panel(
            "changed",
            "Defaults that changed, newest first",
            Analysis("proven_changes", where="kind = 'changed default'"),
            DataTable(
                ("name:Callable", "param:Parameter", "old:Was", "new:Now", "changed_in:In"),
                {
                    "name": PageLink("callable", name="name", version="version"),
                    "param": PageLink("parameter", param="param", version="version"),
                },
                max_rows=_ROWS,
                aliases={"name": "names"},
            ),
            note="Code that omits these arguments still runs, but may behave differently. The "
            "release is an estimate if others before it are not loaded.",
            scope=common.ALL_RELEASES,
        ),
        common.KNOWN_SHARES,
        Panel(
            "contents",
            "What is loaded",
            GroupCounts(Analysis("loaded_inputs"), ("choice",), _CONTENTS, order_by="min(place)"),
            DataTable(
                (
                    *("library", "releases", "oldest_version:Oldest", "newest_version:Newest"),
                    *("last_released", "n:Inputs", "read_from"),
                ),
                {"library": PageLink("quality#inputs")},
                max_rows=10,
            ),
            note="An input is a file or folder that sigmart has read. Python code (`source`) gives "
            "every fact. A `catalog` is a JSON list of signatures, without annotations. A `mypy` "
            "cache is what that type checker saved, without the values of defaults. Partial "
            "inputs are added up, as in `catalog+mypy`, unless they state different versions.",
            scope=common.ALL_RELEASES,
        ),
    ),
)
