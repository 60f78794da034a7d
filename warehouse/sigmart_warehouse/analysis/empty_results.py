"""Explains an empty result that comes from a mistake, and so does not mean "there are none"."""

from collections.abc import Mapping

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.suggestions import did_you_mean
from sigmart_warehouse.query.macro_calls import Argument, literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import check_source
from sigmart_warehouse.schema.sql_catalog import sql_files

_SCOPE = ("library", "version", "source", "snapshot")
_PARAMS = "SELECT name FROM params"
_NAMES = "SELECT public_name FROM internal.reachable_names"
# For each argument, what it names and the query for all that it could name.
_KNOWN = {
    "param": ("parameter", _PARAMS),
    "rival": ("parameter", _PARAMS),
    "name": ("public name", _NAMES),
    "public_name": ("public name", _NAMES),
}


def explain_empty_result(home: Home, analysis: str, arguments: Mapping[str, Argument]) -> list[str]:
    """Return warnings for arguments that match nothing. An unknown snapshot or module fails."""
    given = {key: str(value) for key, value in arguments.items() if value is not None}
    _check_scope(home, {key: given[key] for key in _SCOPE if key in given})
    if "module" in given:
        _check_module(home, given["module"], given.get("library"))
    if "subclass_of" in given:
        _check_class(home, given["subclass_of"])
    file = sql_files().get(analysis)
    if file is None or file.arguments is None:
        given.pop("name", None)  # as a column, it means something else in each table
    found = [_unknown(home, key, given[key]) for key in given if key in _KNOWN]
    if file and "project" in file.plain_arguments:
        found.append(_unscanned(home, given))
    return (
        list(filter(None, found))
        or _unsuitable_sources(home, analysis, arguments)
        or _only_in_implementation(home, analysis, arguments)
    )


def _only_in_implementation(
    home: Home, analysis: str, arguments: Mapping[str, Argument]
) -> list[str]:
    file = sql_files().get(analysis)
    if file is None or "api_only" not in file.plain_arguments or "api_only" in arguments:
        return []
    if not Query.named(analysis, **arguments, api_only=False).rows(home).values:
        return []
    return ["only modules that implement the API have such rows. Ask with api_only=false."]


def check_library(home: Home, library: Argument) -> None:
    """Raise an error with a suggestion if no loaded library has this name."""
    if library and not Query.named("named_projects", library=library).rows(home).values:
        raise _not_loaded(home, {"library": str(library)})


def _check_scope(home: Home, scope: Mapping[str, str]) -> None:
    check_source(home, scope.get("source"))
    if scope and not Query.named("chosen_snapshots", **scope).rows(home).values:
        raise _not_loaded(home, scope)


def _not_loaded(home: Home, scope: Mapping[str, str]) -> SigmartError:
    nearest_first = f"""
        SELECT concat_ws(' ', library, version) AS release FROM snapshots GROUP BY library, release
        ORDER BY jaro_similarity(library, {literal(scope.get("library", ""))}) DESC, release
    """
    loaded = Query(nearest_first, max_rows=12).rows(home)
    names = [name for (name,) in loaded.values] + ["..."] * loaded.is_cut
    remedy = "Load it with `sigmart run`."
    if "library" in scope:
        near = _nearest(
            home, "SELECT unnest([library, distribution]) FROM snapshots", scope["library"]
        )
        remedy = _suggestion(scope["library"], near) or remedy
    return SigmartError(
        " ".join(scope.values()),
        "no such snapshot is loaded",
        f"{remedy} Loaded: {', '.join(names) or 'nothing'}.",
    )


def _check_module(home: Home, module: str, library: str | None) -> None:
    named = f"SEMI JOIN internal.named_projects({literal(library)}) USING (library, project)"
    known = f"""
        SELECT word FROM (
            SELECT snapshot_id, module AS word FROM modules
            UNION ALL SELECT snapshot_id, public_name FROM internal.reachable_names
        ) WHERE snapshot_id IN (
            SELECT snapshot_id FROM internal.snapshot_identity {named if library else ""}
        )
    """
    # A catalog may list a module without its packages.
    if Query(f"{known} AND is_under(word, {literal(module)})", max_rows=1).rows(home).values:
        return
    cause = f"{library} has no such module" if library else "no loaded library has this module"
    remedy = _suggestion(module, _nearest(home, known, module))
    raise SigmartError(module, cause, remedy or "`sigmart sql modules` lists them.")


def _check_class(home: Home, name: str) -> None:
    known = """
        SELECT unnest(mro) FROM classes
        UNION ALL SELECT public_name FROM internal.reachable_names WHERE kind = 'class'
        UNION ALL SELECT public_name FROM names WHERE target IN (SELECT unnest(mro) FROM classes)
    """
    if name not in (near := _nearest(home, known, name)):
        remedy = _suggestion(name, near) or "Give a dotted name. A catalog has no base classes."
        raise SigmartError(name, "no loaded library has or extends this class", remedy)


def _unknown(home: Home, key: str, value: str) -> str | None:
    noun, known = _KNOWN[key]
    if value in (near := _nearest(home, known, value)):
        return None
    return f"{key}={value}: no loaded library has this {noun}. {_suggestion(value, near)}".strip()


def _unscanned(home: Home, given: Mapping[str, str]) -> str | None:
    scope = {key: given.get(key) for key in ("library", "version", "project")}
    if Query.named("chosen_scans", **scope).rows(home).values:
        return None
    scans = Query("SELECT DISTINCT project FROM usage_scans ORDER BY project", max_rows=12)
    projects = ", ".join(project for (project,) in scans.rows(home).values) or "nothing"
    return f"no such project is scanned. Load one with `sigmart usage`. Scanned: {projects}."


def _nearest(home: Home, known: str, word: str) -> list[str]:
    """List the known words that are most like this one, starting with itself if it is known."""
    nearest_first = f"""
        SELECT DISTINCT word FROM ({known}) AS known(word) WHERE word IS NOT NULL
        ORDER BY jaro_similarity(lower(word), lower({literal(word)})) DESC, word
    """
    return [choice for (choice,) in Query(nearest_first, max_rows=50).rows(home).values]


def _suggestion(word: str, choices: list[str]) -> str:
    return "" if word in choices else did_you_mean(word, choices) or ""


def _unsuitable_sources(home: Home, analysis: str, arguments: Mapping[str, Argument]) -> list[str]:
    """Warn if the chosen sources do not contain what the analysis needs."""
    file = sql_files().get(analysis)
    if file is None or "snapshot" not in file.plain_arguments:
        return []
    needs = "values" if arguments.get("value") is not None else file.fields.get("needs")
    if needs is None:
        return []
    scope = {key: arguments.get(key) for key in _SCOPE}
    chosen = Query.named("chosen_snapshots", **scope).rows(home).records()
    if needs == "values":
        able = [row for row in chosen if row["knows_defaults"]]
        cause = "a mypy cache does not contain default values"
    else:
        able = Query.named("chosen_snapshots", **scope, needs=needs).rows(home).records()
        cause = "a catalog does not contain this information"
    unable = {row["library"] for row in chosen} - {row["library"] for row in able}
    remedy = "Choose another source, or load a release with `sigmart run NAME==VERSION`."
    return [f"{', '.join(sorted(unable))}: {cause}. {remedy}"] if unable else []
