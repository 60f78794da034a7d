"""Checks which library, release and snapshots a page asks for, and names them."""

from sigmart_dashboards.framework.queries import SCOPE, Analysis, State
from sigmart_dashboards.framework.query_cache import QuerySession
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Record
from sigmart_warehouse.core.suggestions import did_you_mean

_CHOICES = Analysis("snapshot_choices")
_SNAPSHOT_KEYS = ("snapshot", "old", "new")


class NotLoaded(SigmartError):
    """The address names something that the warehouse lacks."""


def fetch_records(session: QuerySession, analysis: Analysis, state: State) -> list[Record]:
    """Return the rows of an analysis, or none if the state lacks an argument of it."""
    statement = analysis.statement(state)
    return session.fetch(statement).frame.to_dicts() if statement else []


def require_snapshots(session: QuerySession, state: State) -> None:
    """Raise SigmartError if the warehouse is empty, and NotLoaded for an unknown snapshot id."""
    loaded = {row["snapshot_id"] for row in fetch_records(session, _CHOICES, {})}
    if not loaded:
        raise SigmartError(
            session.home.database,
            "the warehouse is empty",
            "Load a library with `sigmart run INPUT`, or try `sigmart run --sample`.",
        )
    for key in _SNAPSHOT_KEYS:
        if key in state and state[key] not in loaded:
            raise NotLoaded(
                state[key], "no such snapshot is loaded", "`sigmart status` lists them."
            )


def with_known_library(session: QuerySession, state: State, *, only_one: bool = False) -> State:
    """Spell the state's library as the drop-down list does. Raises NotLoaded if it is unknown.

    With `only_one`, an import name that several distributions share becomes the first of them.
    """
    if "library" not in state:
        return state
    choices = [row["choice"] for row in fetch_records(session, _CHOICES, state)]
    if not choices:
        loaded = (row["choice"] for row in fetch_records(session, _CHOICES, {}))
        remedy = did_you_mean(state["library"], loaded) or "Load it with `sigmart run NAME`."
        raise NotLoaded(state["library"], "no such library is loaded", remedy)
    return {**state, "library": choices[0]} if only_one or len(set(choices)) == 1 else state


def with_known_release(session: QuerySession, state: State) -> tuple[State, State]:
    """Return the state, and what it implies. Raises NotLoaded if it selects no release.

    That is the `release` label, and its `version` and `only_id` if only one is in scope. All panels
    get that version, so that none of them falls back on another release. `dumps` names the
    libraries that were not read from their code.
    """
    releases = fetch_records(session, Analysis("page_releases"), state)
    if not releases and "version" in state and state.keys() & SCOPE[2:]:
        # The controls offer a dump without a version under every release.
        inputs = fetch_records(session, Analysis("library_releases"), state)
        if any(row["version"] is None for row in inputs):
            unversioned = {key: value for key, value in state.items() if key != "version"}
            return with_known_release(session, unversioned)
    if not releases:
        wanted = " ".join(state[key] for key in SCOPE if key in state)
        raise NotLoaded(wanted, "no such release is loaded", "`sigmart status` lists what is.")
    dumps = ", ".join(sorted(row["choice"] for row in releases if row["source"] != "source"))
    if len(releases) > 1:
        which = f"version {state['version']}" if "version" in state else "the newest release"
        source = f" ({state['source']})" if "source" in state else ""
        libraries = state.get("libraries", "").replace(",", ", ") or f"{len(releases):,} libraries"
        return state, {"release": f"{libraries}, {which} of each{source}", "dumps": dumps}
    [release] = releases
    known = {key: release[key] for key in ("version", "only_id") if release[key]}
    return state, {"release": release["label"], "dumps": dumps, **known}


def shared_libraries(session: QuerySession) -> list[str]:
    """Return the import names that several distributions use, such as google."""
    rows = fetch_records(session, _CHOICES, {})
    return list({row["library"] for row in rows if row["choice"] != row["library"]})
