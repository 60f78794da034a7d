"""A page's declaration and state, filled with rows from the warehouse."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sigmart_dashboards.declarations import Choice, Page, Panel, Place
from sigmart_dashboards.markup import Element, Node, tag
from sigmart_dashboards.results import Reader, Result, Selection, Statement
from sigmart_dashboards.sources import Analysis, State
from sigmart_dashboards.wording import Row, plain, sentence
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import as_text
from sigmart_warehouse.schema.sql_catalog import sql_files

_MOST_OPTIONS = 2000


@dataclass(frozen=True)
class Filled:
    """A panel with its rows, or with the reason that there are none."""

    panel: Panel
    place: Place
    statement: Statement
    outcome: Result | SigmartError | None  # None while it is being worked out

    @property
    def has_rows(self) -> bool:
        return isinstance(self.outcome, Result) and self.outcome.total >= self.panel.drawing.fewest

    def sql_element(self, *more: Node) -> Element:
        """The query, and what the file in sql/ that it reads says of itself."""
        about = None
        if isinstance(self.statement, Selection):
            file = sql_files()[self.statement.relation.partition("(")[0]]
            about = tag("p", tag("code", f"sql/{file.path}"), f": {file.summary}")
        return tag("details", tag("summary", "SQL"), tag("pre", self.statement.text), about, more)

    def element(self, tools: Node | None, footer: Node | None) -> Element:
        words: Row = self.place.entries
        if isinstance(self.outcome, SigmartError):
            body: Node = tag("p.notice.failure", problem(self.outcome), role="alert")
        elif self.outcome is None:
            body = tag("p.notice.pending", "Working this out…", role="status")
        elif self.has_rows:
            words = {**words, **self.outcome.records[0]}
            body = self.panel.drawing.draw(self.outcome, self.place)
        elif text := self.place.setting("find"):
            body = tag("p.notice", sentence("No row contains `{text}`.", {"text": text}))
        else:
            body = tag("p.notice", sentence(self.panel.empty or "", words))
        note = (
            tag("p.note", sentence(self.panel.note, words))
            if self.has_rows and self.panel.note
            else None
        )
        heading = tag("header", tag("", tag("h2", sentence(self.panel.title, words)), note), tools)
        style = f"panel.{type(self.panel.drawing).__name__.lower()}-panel"
        return tag(
            f"section.{style}.{'wide' * self.panel.is_wide}",
            heading,
            body,
            footer,
            data_panel=self.panel.name,
        )


@dataclass(frozen=True)
class View:
    page: Page
    state: State  # what links carry
    reader: Reader
    locate: Callable[[str, State], str | None]
    implied: State = field(default_factory=dict)

    @property
    def entries(self) -> State:
        return {**self.implied, **self.state}

    def with_defaults(self) -> "View":
        """Fills in what the address leaves open."""
        view = self
        if self.page.implied:
            for row in records(self.reader, self.page.implied, self.state)[:1]:
                view = replace(view, implied=as_state(row))
        for control in self.page.controls:
            is_open = control.key not in view.entries
            if is_open and isinstance(control, Choice) and control.anything is None:
                for first in list(view.options(control))[:1]:
                    view = replace(view, state={**view.state, control.key: first})
        return view

    def options(self, choice: Choice) -> dict[str, str]:
        """Each value with its text. The choice does not narrow its own options."""
        others = {k: v for k, v in self.entries.items() if k not in (choice.key, *choice.resets)}
        options: dict[str, str] = {}
        for row in records(self.reader, choice.options, others):
            if row[choice.value] is not None:
                options.setdefault(as_text(row[choice.value]), plain(choice.text, row))
        return options

    def statement(self, panel: Panel) -> Statement | None:
        statement = panel.source.statement(self.entries)
        if isinstance(statement, Selection):
            return panel.drawing.refine(statement, self._place(panel))
        return statement

    def heading(self) -> list[Node]:
        return sentence(self.page.title, self.entries)

    def panels(self, *, waits: bool = True) -> list[Filled]:
        filled = (
            self._fill(panel, asked, waits)
            for panel in self.page.panels
            if (asked := self.statement(panel))
        )
        return [each for each in filled if not _is_hidden(each)]

    def _place(self, panel: Panel) -> Place:
        return Place(self.page.path, self.state, self.entries, panel.name, self.locate)

    def _fill(self, panel: Panel, statement: Statement, waits: bool) -> Filled:
        place = self._place(panel)
        if panel.is_slow and not waits and not self.reader.remembers(statement):
            return Filled(panel, place, statement, None)
        try:
            result = self.reader.fetch(statement, panel.drawing.page(place), panel.drawing.most)
        except SigmartError as error:
            return Filled(panel, place, statement, error)
        return Filled(panel, place, statement, result)


def _is_hidden(filled: Filled) -> bool:
    is_empty = isinstance(filled.outcome, Result) and not filled.has_rows
    return is_empty and filled.panel.empty is None and not filled.place.setting("find")


def records(reader: Reader, analysis: Analysis, state: State) -> list[dict[str, object]]:
    selection = analysis.statement(state)
    return reader.fetch(selection, size=_MOST_OPTIONS).records if selection else []


def as_state(row: Row) -> State:
    return {column: as_text(value) for column, value in row.items() if value is not None}


def problem(error: SigmartError) -> list[Node]:
    """The remedy is sigmart's own text, with commands in backticks. The cause may quote input."""
    return [f"{error.subject}: {error.cause.rstrip('.')}. ", *sentence(error.remedy, {})]


def require_snapshots(reader: Reader) -> None:
    if not reader.fetch(Selection("snapshots"), size=1).total:
        raise SigmartError(
            reader.home.database,
            "the warehouse is empty",
            "Load something with `sigmart run INPUT`, or try `sigmart run --sample`.",
        )
