"""What names mean: Python's common decorators, and the conventions of particular libraries.

Python's syntax cannot say that `@reify` makes a property or that `'warn'` is a sentinel. Every such
piece of knowledge is listed here, and none of it depends on which library is being read.
"""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from sigmart_pipelines.readers.syntax.naming import last_part

Meaning = Literal[
    "property",
    "sentinel_string",
    "possible_sentinel_string",
    "sentinel_name",
    "docstring_template",
    "deprecates",
    "not_a_deprecation",
    "about_params",
    "about_position",
    "names_first_keyword",
    "lists_positional",
    "since_option",
    "removal_option",
    "replacement_option",
    "warns",
    "deprecation_category",
    "constraint_table",
    "constraint_options",
    "checks_membership",
    "helper_module",
    "replaces_function",
    "settings",
    "gets_setting",
    "collects_params",
]


class Convention(NamedTuple):
    """A pattern that is searched for in a name, after `to_snake_case`."""

    meaning: Meaning
    pattern: str
    origin: str


CONVENTIONS = (
    Convention("property", r"property$", "Python, functools and many copies"),
    Convention("property", r"cache_?readonly$", "pandas, statsmodels"),
    Convention("property", r"reify$", "Pyramid, aiohttp"),
    Convention("property", r"memoized_attribute$|lazy_?attr\w*$", "SQLAlchemy, Sage"),
    Convention("sentinel_string", r"^'(\w+_)?(warn|deprecated)'$", "scikit-learn"),
    Convention(
        "possible_sentinel_string",
        r"^'\W*(\w+[-_])?(legacy|deprecat\w+|default|un(set|defined)|not.?set)\W*'$|^'auto'$",
        "scikit-learn, xarray",
    ),
    Convention(
        "sentinel_name",
        r"(^|_)(no_?(default|value|arg|change)|not_?(set|given|provided|specified|passed)|sentinel"
        r"|un(set|defined|specified|changed)|missing|nothing|omit(ted)?|marker)(_?type)?(_|$)",
        "pandas, NumPy, pydantic, dataclasses, attrs, OpenAI",
    ),
    Convention("docstring_template", r"doc|append", "pandas' @doc and @Appender"),
    Convention("deprecates", r"(^|_)deprecat(e|ed|es|ion)(_|$)", "PEP 702 and most libraries"),
    Convention("deprecates", r"(rename|delete)\w*_(param|kw|arg|key)", "Matplotlib, SciPy"),
    Convention("deprecates", r"make_keyword_only", "Matplotlib"),
    Convention(
        "not_a_deprecation",
        r"(^|_)(ignor|silenc|suppress|filter|expect)|(^|_)(non?|not|un|copy|is|allow)_",
        "test helpers, and decorators that copy a docstring",
    ),
    Convention(
        "about_params",
        r"(^|_)((pos|kw)?arg(ument)?|param(eter)?|(non)?keyword|key|positional|kwd?|option)s?(_|$)",
        "pandas, Matplotlib, Polars, scikit-image",
    ),
    Convention("about_position", r"positional|posargs", "scikit-learn, Django"),
    Convention("about_position", r"non_?keyword|keyword_only", "pandas, Polars, Matplotlib"),
    Convention("names_first_keyword", r"keyword_only", "Matplotlib's make_keyword_only"),
    Convention("lists_positional", r"^allowed", "the allowed_args option of pandas and Polars"),
    Convention(
        "since_option",
        r"^(since|version|deprecated_(in|since|version)|(deprecation|start)_version)$",
        "Matplotlib, Astropy, Deprecated, deprecation, scikit-image",
    ),
    Convention(
        "removal_option",
        r"^(remov(al|ed?)(_in|_version)?|(stop|end)_version|until)$",
        "Matplotlib, deprecation, scikit-image",
    ),
    Convention(
        "replacement_option",
        r"^(alternative|alt|replacement|replaced_by|new_name|use_instead|instead)$",
        "Matplotlib, Astropy, NumPy, Pillow",
    ),
    Convention("replaces_function", r"^(rich_|async)?click\.(command|group)$", "Click"),
    Convention("warns", r"(^|_)warn(ing)?(_|$)", "warnings, logging and wrappers of them"),
    Convention("deprecation_category", r"deprecat|removed_in", "Python, Django, SQLAlchemy"),
    Convention("constraint_table", r"^_parameter_constraints$|^validate_params$", "scikit-learn"),
    Convention("constraint_options", r"^(str_)?options$", "scikit-learn"),
    Convention("checks_membership", r"^_?check_in_list$", "Matplotlib"),
    Convention("collects_params", r"^get_params$", "scikit-learn, XGBoost, LightGBM"),
    Convention(
        "settings",
        r"^_*(environ|rc_params|(global_)?(settings|config|options|conf))$",
        "Python, Matplotlib, Django, Dask, xarray, Astropy",
    ),
    Convention(
        "gets_setting",
        r"(^|_)(get_?env|get_(\w+_)?(option|config|setting)s?|get_default_(dtype|device))$",
        "Python, pandas, scikit-learn, PyTorch",
    ),
    Convention(
        "helper_module",
        r"(^|_)(compat\w*|utils?|helpers?|six|typing|internal)$",
        "the usual names of a library's internal helpers",
    ),
)
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_ABSTRACT = {"abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"}
_KEEP_CALL = {
    *_ABSTRACT,
    *("classmethod", "staticmethod", "property", "setter", "getter", "deleter"),
    *("overload", "override", "final", "deprecated", "no_type_check"),
}


def to_snake_case(name: str) -> str:
    """Return `not_given` for `NotGiven` or `NOT_GIVEN`."""
    return _WORD_START.sub("_", name).lower()


@lru_cache(maxsize=8192)
def follows(meaning: Meaning, name: str) -> bool:
    """Return whether the name follows one of the conventions with this meaning."""
    return _compile(meaning).search(to_snake_case(name)) is not None


@cache
def _compile(meaning: Meaning) -> re.Pattern[str]:
    return re.compile("|".join(row.pattern for row in CONVENTIONS if row.meaning == meaning))


def marks_abstract(decorator: str) -> bool:
    """Return whether the decorator marks a method as abstract."""
    return last_part(decorator) in _ABSTRACT


def makes_property(decorator: str) -> bool:
    """Return whether the decorator turns a method into a property."""
    return follows("property", decorator)


def preserves_call_result(decorator: str) -> bool:
    """Return whether the decorator is known not to change the result, as by running a coroutine."""
    return last_part(decorator) in _KEEP_CALL


def is_abstract_base(full_name: str) -> bool:
    """Return whether this base or metaclass makes Python enforce abstract methods."""
    return full_name in ("abc.ABC", "abc.ABCMeta", "typing.Protocol") or full_name.startswith(
        "collections.abc."
    )
