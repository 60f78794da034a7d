"""Where a panel's rows come from.

A page's *state* is the query string of its address. An analysis takes each of its arguments from
the state's entry of the same name, so `?library=torch` reaches every macro with `for_library`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from sigmart_dashboards.results import Selection, Statement
from sigmart_warehouse.query.macro_calls import Argument, call, literal
from sigmart_warehouse.schema.declarations import quote_name
from sigmart_warehouse.schema.sql_catalog import sql_files

State = Mapping[str, str]


class Source(Protocol):
    def statement(self, state: State) -> Statement | None:
        """None if the state lacks something that is needed, which hides the panel."""


@dataclass(frozen=True)
class Analysis:
    """A view or table macro in sql/."""

    name: str
    fixed: Mapping[str, Argument] = field(default_factory=dict)  # arguments not from the state
    filters: tuple[str, ...] = ()  # columns that must equal the state's entry, if there is one
    search: str | None = None  # the column that must contain the entry `q`, if there is one
    columns: str = "*"
    where: str | None = None
    order_by: str | None = None

    def statement(self, state: State) -> Selection | None:
        file = sql_files()[self.name]
        given = {**{name: state.get(name) for name in file.plain_arguments}, **self.fixed}
        arguments = {name: value for name, value in given.items() if value is not None}
        if not arguments.keys() >= set(file.required_arguments):
            return None
        where = [
            f"{quote_name(key)} = {literal(state[key])}" for key in self.filters if key in state
        ]
        if self.search and "q" in state:
            where.append(containing(quote_name(self.search), state["q"]))
        if self.where:
            where.append(self.where)
        return Selection(
            call(self.name, arguments), self.columns, tuple(where), order_by=self.order_by
        )


@dataclass(frozen=True)
class Counts:
    """An analysis's rows counted by some columns, as `n`, `of_n` and `share`, the largest first.

    The filters on those columns are left out, so a chart keeps the bars that were not clicked.
    """

    analysis: Analysis
    by: tuple[str, ...]

    def statement(self, state: State) -> Selection | None:
        selection = self.analysis.statement({k: v for k, v in state.items() if k not in self.by})
        by = ", ".join(map(quote_name, self.by))
        counts = "count(*) AS n, (sum(n) OVER ())::BIGINT AS of_n, n / of_n AS share"
        return selection and replace(
            selection, columns=f"{by}, {counts}", group_by=by, order_by=f"n DESC, {by}"
        )


@dataclass(frozen=True)
class Either:
    """`narrowed` if the state has any of the entries `when`, else `whole`."""

    whole: Source
    narrowed: Source
    when: tuple[str, ...]

    def statement(self, state: State) -> Statement | None:
        return (self.narrowed if state.keys() & self.when else self.whole).statement(state)


@dataclass(frozen=True)
class Swapped:
    """A source that takes the entry `key` from the entry `by`, and is hidden without that."""

    source: Source
    key: str
    by: str

    def statement(self, state: State) -> Statement | None:
        if self.by not in state:
            return None
        return self.source.statement({**state, self.key: state[self.by]})


def containing(expression: str, text: str) -> str:
    """Whatever the case, and with spaces for underscores."""
    wanted = literal(text.replace("_", " "))
    return f"contains(lower(replace({expression}, '_', ' ')), lower({wanted}))"
