"""How complete the loaded data is, and the problems found while loading it."""

from dataclasses import replace

from sigmart_dashboards.charts import Bars, DataTable
from sigmart_dashboards.framework.declarations import Dropdown, Page, Panel
from sigmart_dashboards.framework.links import FilterLink, PageLink
from sigmart_dashboards.framework.queries import Analysis, GroupCounts
from sigmart_dashboards.pages import common

_FILTERS = ("code", "outcome", "input")
_PROBLEMS = Analysis("load_problems", filters=_FILTERS)
_TO_INPUT = PageLink("library", version="version", source="source", snapshot="snapshot_id")
_MEANINGS = {
    "bad_record": "A record of a dump is malformed, so it was left out.",
    "compiled_module": "A compiled module has no stub, so its names are unknown.",
    "doubled_root": "A name repeats its library, as in torch.torch.dtype.",
    "failed_check": "The rows of an input contradict each other, so it was not loaded.",
    "inner_package": "The input lies inside another package, so its names may be too short.",
    "null_key": "A catalog lists **options as a parameter named null.",
    "object_repr": "A default is the printed form of an object, not Python code.",
    "partly_parsed": "A module has a syntax error, but its signatures were read.",
    "rejected_input": "An input could not be loaded. The message gives the cause.",
    "repeated_record": "A catalog has the same record twice, and one was dropped.",
    "required_marker": "A catalog marks a parameter as required in place of a default.",
    "return_type_as_param": "A catalog lists parts of the return type as parameters.",
    "return_type_in_default": "The return type ran into the last default of a catalog's record.",
    "skipped_file": "A file is not in a format that sigmart reads.",
    "sorted_params": "A catalog was saved with sorted keys, so the order of parameters is lost.",
    "spaced_minus": "A negative default has a space after its minus sign.",
    "spoilt_name": "A search and replace damaged a name, which was restored.",
    "stale_modules": "A mypy cache holds modules from different runs.",
    "star_marker": "A catalog lists the * before keyword-only parameters as a parameter.",
    "type_in_name": "A parameter's name includes its type, as in bool pivot.",
    "undefined_export": "A module exports a name that it does not define.",
    "unreadable_module": "A module could not be parsed, so its names are missing.",
    "yanked": "The release was withdrawn from the package index.",
}

PAGE = Page(
    path="quality",
    title="Data quality",
    lead="Here is how much is known about each library, and what was repaired, skipped or "
    "rejected during loading.",
    menu=(70, "Quality"),
    controls=(
        common.ANY_LIBRARY,
        Dropdown("input", "Input", Analysis("quality_inputs"), "input", "{input}", "All inputs"),
    ),
    scope=common.ALL_RELEASES,
    filters=_FILTERS,
    in_report=({},),
    panels=(
        replace(common.KNOWN_SHARES, scope="{library}, the newest release with default values"),
        Panel(
            "inputs",
            "Inputs",
            Analysis("loaded_inputs", filters=("input",)),
            DataTable(
                (
                    *("library", "version", "released_at:Released", "kind_of_input:Read from"),
                    *("extent", "callables:Signatures", "params:Parameters", "defaults"),
                    *("warnings", "input"),
                ),
                {"library": _TO_INPUT, "input": FilterLink(input="input")},
                max_rows=10,
            ),
            note="Each row is one library as one input describes it. These counts include private "
            "callables.",
        ),
        Panel(
            "codes",
            "Problems by kind",
            GroupCounts(_PROBLEMS, ("outcome", "code")),
            Bars(
                "code",
                "n",
                "{n} {outcome}",
                FilterLink(code="code", outcome="outcome"),
                glossary=_MEANINGS,
            ),
            note="The bars count {of_n:problem}.",
            empty="All inputs loaded cleanly. Nothing was repaired, skipped or rejected.",
        ),
        Panel(
            "rows",
            "Problems, most severe first",
            _PROBLEMS,
            DataTable(
                ("severity", "library", "input", "code:Kind", "name:Applies to", "message"),
                {"input": FilterLink(input="input")},
                max_rows=10,
            ),
            is_lookup=True,
        ),
    ),
)
