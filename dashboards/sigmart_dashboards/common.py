"""Controls, links and wording that several pages share."""

from dataclasses import replace

from sigmart_dashboards.declarations import Choice, To
from sigmart_dashboards.drawings import Card, Cards, Part
from sigmart_dashboards.sources import Analysis
from sigmart_warehouse.schema.sql_catalog import in_folder

SNAPSHOTS = Analysis("snapshot_choices")
LIBRARY = Choice(
    "library", "Library", SNAPSHOTS, "library", "{library}", resets=("version", "source")
)
ANY_LIBRARY = replace(LIBRARY, anything="All libraries")
_OF_LIBRARY = Analysis("library_releases")
RELEASE = Choice(
    "version", "Release", _OF_LIBRARY, "version", "{version}", "Newest", resets=("source",)
)
SOURCE = Choice("source", "Source", _OF_LIBRARY, "source", "{source}", "Best for each panel")

TO_LIBRARY = To("library", library="library")
TO_PARAMETER = To("parameter", param="param")
TO_CALLABLE = To("callable", name="public_name")

KINDS_OF_DEFAULT = (
    Part("required", "required: no default", "required"),
    Part("default_none", "defaults to None", "none"),
    Part("default_other", "defaults to a value", "value"),
    Part("value_unknown", "value unknown", "unknown"),
)
FROM_SNAPSHOT = "From {library} {version} ({source})."
NEEDS_VALUES = (
    "A mypy cache does not tell the values of defaults: "
    "load a release with `sigmart run NAME==VERSION`."
)
NEEDS_CODE = (
    "A documentation catalog does not tell: "
    "choose another source, or load a release with `sigmart run NAME==VERSION`."
)

FINDINGS = Cards(
    "finding",
    {
        "widest_range": Card(
            "Widest range in {library}",
            "`{param}` is `{value}` in one place, `{other_value}` in another",
            "Of the {of_n:callable} that default it to a positive number, "
            "the highest chooses {n} times what the lowest does.",
            TO_PARAMETER,
        ),
        "odd_one_out": Card(
            "Odd one out in {library}",
            "`{param}` is `{value}` in {n:callable}, and `{other_value}` in one",
            "The exception is `{public_name}`.",
            TO_PARAMETER,
        ),
        "coin_toss": Card(
            "Coin toss in {library}",
            "`{param}` is `{value}` in {n:callable}, and `{other_value}` in {rest}",
            "The name alone does not tell you which way this switch is set.",
            TO_PARAMETER,
        ),
        "most_values": Card(
            "Least agreement in {library}",
            "`{param}` has {n} different defaults",
            "That is among the {of_n:callable} that give it a value. The commonest is `{value}`.",
            TO_PARAMETER,
        ),
        "longest_signature": Card(
            "Longest signature in {library}",
            "A single call takes {n:parameter}",
            "That is `{public_name}`. The average of all {of_n} is {mean}.",
            TO_CALLABLE,
        ),
        "none_defaults": Card(
            "Left unsaid in {library}",
            "{share} of the known defaults are `None`",
            "For {n} of {of_n:parameter} the signature says only that they may be left out.",
            TO_LIBRARY,
        ),
    },
)


def rule_summaries(folder: str) -> dict[str, str]:
    """What each rule in a folder of sql/ looks for, in the first sentence of its own file."""
    rules = (file for file in in_folder(folder) if "rule" in file.fields)
    return {
        file.fields["rule"]: file.summary.partition(". ")[0].rstrip(".") + "." for file in rules
    }
