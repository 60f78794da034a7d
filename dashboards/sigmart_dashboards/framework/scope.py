"""Checks which library and release a page asks for, and names them."""

from sigmart_dashboards.framework.queries import SCOPE, Analysis, State
from sigmart_dashboards.framework.query_cache import QuerySession
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Record
from sigmart_warehouse.core.suggestions import did_you_mean

_CHOICES = Analysis("snapshot_choices")


class NotLoaded(SigmartError):
    """The address names a library or release that the warehouse lacks."""


def with_known_library(session: QuerySession, state: State, *, only_one: bool = False) -> State:
    """Spell the state's library as the drop-down list does. Raises NotLoaded if it is unknown.

    With `only_one`, an import name that several distributions share becomes the first of them.
    """
    if "library" not in state:
        return state
    choices = [row["choice"] for row in _records(session, _CHOICES, state)]
    if not choices:
        loaded = (row["choice"] for row in _records(session, _CHOICES, {}))
        remedy = did_you_mean(state["library"], loaded) or "Load it with `sigmart run NAME`."
        raise NotLoaded(state["library"], "no such library is loaded", remedy)
    return {**state, "library": choices[0]} if only_one or len(set(choices)) == 1 else state


def release_in_scope(session: QuerySession, state: State) -> State:
    """Return the `release` label, and its `version` and `only_id` if only one is in scope.

    All panels get that version, so that none of them falls back on another release.
    `is_newest` is set if the address leaves the choice of the release open.
    """
    releases = _records(session, Analysis("page_releases"), state)
    if not releases:
        wanted = " ".join(state[key] for key in SCOPE if key in state)
        raise NotLoaded(wanted, "no such release is loaded", "The overview lists what is.")
    if len(releases) > 1:
        which = f"version {state['version']}" if "version" in state else "the newest release"
        source = f" ({state['source']})" if "source" in state else ""
        return {"release": f"{len(releases):,} libraries, {which} of each{source}"}
    [release] = releases
    known = {key: release[key] for key in ("version", "only_id") if release[key]}
    newest = {} if state.keys() & SCOPE[1:] else {"is_newest": "true"}
    return {"release": release["label"], **known, **newest}


def shared_libraries(session: QuerySession) -> frozenset[str]:
    """Return the import names that several distributions use, such as google."""
    rows = _records(session, _CHOICES, {})
    return frozenset(row["library"] for row in rows if row["choice"] != row["library"])


def _records(session: QuerySession, analysis: Analysis, state: State) -> list[Record]:
    statement = analysis.statement(state)
    assert statement
    return session.fetch(statement).records
