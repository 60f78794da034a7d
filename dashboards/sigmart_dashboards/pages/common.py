"""Controls, links and texts that several pages share."""

from collections.abc import Mapping
from dataclasses import replace

from sigmart_dashboards.charts import Bars, Card, Cards, DataTable, HeatMap, Segment
from sigmart_dashboards.framework.declarations import Dropdown, Panel, Switch
from sigmart_dashboards.framework.links import FilterLink, PageLink, RowLink
from sigmart_dashboards.framework.queries import SCOPE, Analysis, GroupCounts
from sigmart_warehouse.schema.sql_catalog import in_folder

SNAPSHOTS = Analysis("snapshot_choices")
LIBRARY = Dropdown("library", "Library", SNAPSHOTS, "choice", "{choice}", resets=SCOPE[1:])
ANY_LIBRARY = replace(LIBRARY, empty_label="All libraries")
_OF_LIBRARY = Analysis("library_releases")
RELEASE = Dropdown(
    "version", "Release", _OF_LIBRARY, "version", "{version}", "Newest", resets=SCOPE[2:]
)
SOURCE = Dropdown(
    "source", "Source", _OF_LIBRARY, "source", "{source}", "Best available", resets=SCOPE[3:]
)
INPUT = Dropdown("snapshot", "Input", _OF_LIBRARY, "snapshot_id", "{input}", "All that add up")
RELEASE_CONTROLS = (RELEASE, SOURCE, INPUT)
EFFECTIVE = Switch("by_effective", "Defaults", {"": "As written", "true": "In effect"})
ALL_RELEASES = "{library}, all loaded releases"
NEWEST_RELEASES = "{library}, the newest release of each"
POSITIVE = "number > 0 AND isfinite(number)"
LOG_SCALE_NOTE = (
    "Each dot is a default, and its area shows how many callables have it. Zero, negative numbers "
    "and other values are not shown."
)

TO_LIBRARY = PageLink("library")
TO_PARAMETER = PageLink("parameter", param="param")
TO_CALLABLE = PageLink("callable", name="public_name")
TO_CALLABLE_IN_RELEASE = PageLink(
    "callable", name="public_name", version="version"
)  # the row's own

KINDS_OF_DEFAULT = (
    Segment("required", "required: no default", "required"),
    Segment("default_none", "defaults to None", "none"),
    Segment("default_other", "defaults to a value", "value"),
    Segment("value_unknown", "value unknown", "unknown"),
)
NEEDS_VALUES = "A mypy cache does not contain the values of defaults."
NEEDS_CODE = "A documentation catalog does not contain this information."

FINDINGS = Cards(
    "finding",
    {
        "widest_range": Card(
            "Widest range in {library}",
            "`{param}` is `{value}` in one place, `{other_value}` in another",
            "Among the {of_n:callable} where it defaults to a positive number, "
            "the largest default is {n} times the smallest.",
            TO_PARAMETER,
        ),
        "odd_one_out": Card(
            "Odd one out in {library}",
            "`{param}` is `{value}` in {n:callable}, and `{other_value}` in one",
            "The exception is `{public_name}`.",
            TO_PARAMETER,
        ),
        "coin_toss": Card(
            "No consistent default in {library}",
            "`{param}` is `{value}` in {n:callable}, and `{other_value}` in {rest}",
            "You cannot predict this flag's default from its name.",
            TO_PARAMETER,
        ),
        "hidden_default": Card(
            "Hidden default in {library}",
            "`{param}=None` means `{value}` in {n:callable}",
            "The signature says `None`, and the code puts this value in its place.",
            PageLink("parameter#rows", {"default": "None"}, param="param"),
        ),
        "longest_signature": Card(
            "Longest signature in {library}",
            "One callable takes {n:parameter}",
            "It is `{public_name}`. The average over all {of_n:callable} is {mean}.",
            TO_CALLABLE,
        ),
        "none_defaults": Card(
            "`None` as a default in {library}",
            "{share} of the parameters default to `None`",
            "For {n} of {of_n:parameter}, the signature shows only that they are optional.",
            PageLink("default", {"value": "None"}),
        ),
    },
)

DEFAULTS_OVER_TIME = Panel(
    "over_time",
    "Defaults of `{param}` over time",
    Analysis("param_trend"),
    HeatMap(
        "default",
        "version",
        "{n}",
        PageLink("parameter#rows", param="param", version="version", default="default"),
        hint="{share} of the callables in {version}",
        legend="Share of the release's callables",
        subheading="{released_at}",
        starts_at_end=True,
        max_rows=8,
    ),
    note="Each cell counts the callables with that default in one release.",
    scope=ALL_RELEASES,
)
KNOWN_SHARES = Panel(
    "known",
    "How much is known",
    Analysis("known_shares"),
    DataTable(
        (
            *("library", "version", "source", "params:Parameters", "share_described:Described"),
            *("optional", "share_with_value:Default known"),
            "share_with_effective:Effective default known",
        ),
        {"library": TO_LIBRARY},
        max_rows=10,
    ),
    note="The shares of known defaults are of the optional parameters. The effective default is "
    "the value that applies in the end, such as the one that the code puts in place of `None`.",
)
AGREEMENT_NOTE = (
    "Each cell has the commonest default, and how many of the known defaults agree with it. The "
    "columns are the libraries with the most known defaults, or the subpackages of a single one. "
    "Names that they share come first."
)


def counts_by(
    column: str,
    name: str,
    title: str,
    analysis: Analysis,
    *,
    note: str = "",
    empty: str | None = None,
    dumps_lack: str = "",
    order_by: str = "n DESC",
    glossary: Mapping[str, str] | None = None,
) -> Panel:
    """Return a narrow panel with a bar for each value of a column, which filters the page to it."""
    link = FilterLink(**{column: column})
    return Panel(
        name,
        title,
        GroupCounts(analysis, (column,), order_by=order_by),
        Bars(column, "n", "{n} · {share}", link, glossary=glossary or {}, max_rows=10),
        note,
        empty,
        dumps_lack,
        is_wide=False,
    )


def agreement_map(link: RowLink, label_link: RowLink, max_rows: int) -> HeatMap:
    """Return the heat map for the rows of `default_agreement`."""
    return HeatMap(
        "name",
        "used_in",
        "`{commonest}`",
        link,
        hint="{name} is {commonest} in {agreeing} of {n:callable} of {used_in}",
        legend="Callables that agree",
        detail="{agreeing} of {n}",
        label_link=label_link,
        max_rows=max_rows,
    )


def read_rule_summaries(folder: str) -> dict[str, str]:
    """Return the first sentence of each rule's SQL header in a folder of sql/, by rule name."""
    rules = (file for file in in_folder(folder) if "rule" in file.fields)
    return {
        file.fields["rule"]: file.summary.partition(". ")[0].rstrip(".") + "." for file in rules
    }
