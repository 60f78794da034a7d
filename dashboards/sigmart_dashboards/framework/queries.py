"""The queries that provide a panel's rows.

A page's *state* is the query string of its URL, as a mapping. An analysis takes each argument from
the state key of the same name, so `?library=torch` is passed to every macro that has a
`for_library` argument.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from sigmart_dashboards.framework.query_cache import SelectStatement, Statement
from sigmart_warehouse.query.macro_calls import Argument, call, literal
from sigmart_warehouse.schema.declarations import quote_name
from sigmart_warehouse.schema.sql_catalog import sql_files

State = Mapping[str, str]

# The state keys that select snapshots. They hold for every panel, link and download of a page.
SCOPE = ("library", "version", "source", "snapshot")


class PanelQuery(Protocol):
    """Anything that builds a SQL statement from a page's state."""

    def statement(self, state: State) -> Statement | None:
        """Return the statement, or None to hide the panel if a required state key is missing."""


@dataclass(frozen=True)
class Analysis:
    """A query of one view or table macro in sql/."""

    name: str
    fixed: Mapping[str, Argument] = field(default_factory=dict)  # these override the state
    filters: tuple[str, ...] = ()  # columns that must equal the state's value of that name
    search: str | None = None  # a column that must contain the state's `q`
    columns: str = "*"
    where: str | None = None
    order_by: str | None = None
    otherwise: str | None = None  # the macro to use if the state lacks an argument of this one

    def statement(self, state: State) -> SelectStatement | None:
        file = sql_files()[self.name]
        given = {**{name: state.get(name) for name in file.plain_arguments}, **self.fixed}
        arguments = {name: value for name, value in given.items() if value is not None}
        if not arguments.keys() >= set(file.required_arguments):
            other = self.otherwise and replace(self, name=self.otherwise, otherwise=None)
            return other.statement(state) if other else None
        where = [
            f"{quote_name(key)}::VARCHAR = {literal(state[key])}"
            for key in self.filters
            if key in state
        ]
        if self.search and "q" in state:
            wanted = literal(state["q"].lower().replace(" ", "_"))
            where.append(f"contains(lower({quote_name(self.search)}), {wanted})")
        if self.where:
            where.append(self.where)
        return SelectStatement(
            call(self.name, arguments), self.columns, tuple(where), order_by=self.order_by
        )


@dataclass(frozen=True)
class GroupCounts:
    """Counts the rows of an analysis by some columns, as `n`, `of_n` and `share`, largest first.

    A filter on the last of these columns is ignored, so a chart still shows the bars that were not
    clicked. A bar counts the very rows that its click shows, so the two cannot disagree.
    """

    analysis: Analysis
    by: tuple[str, ...]
    more: str = ""  # further aggregates
    order_by: str = "n DESC"

    def statement(self, state: State) -> SelectStatement | None:
        others = tuple(key for key in self.analysis.filters if key != self.by[-1])
        selection = replace(self.analysis, filters=others).statement(state)
        by = ", ".join(map(quote_name, self.by))
        counts = "count(*) AS n, (sum(n) OVER ())::BIGINT AS of_n, n / of_n AS share"
        columns = ", ".join(filter(None, [by, counts, self.more]))
        return selection and replace(
            selection, columns=columns, group_by=by, order_by=f"{self.order_by}, {by}"
        )


@dataclass(frozen=True)
class RemappedKey:
    """Runs a query with the state key `key` set to the value of the state key `by`.

    The panel is hidden if the state does not have `by`.
    """

    query: PanelQuery
    key: str
    by: str

    def statement(self, state: State) -> Statement | None:
        if self.by not in state:
            return None
        return self.query.statement({**state, self.key: state[self.by]})
