"""The classes that pages are declared with. The app and the report render the same declarations."""

from dataclasses import dataclass

from sigmart_dashboards.framework.links import PanelContext
from sigmart_dashboards.framework.markup import Node
from sigmart_dashboards.framework.queries import Analysis, PanelQuery
from sigmart_dashboards.framework.query_cache import ResultPage, SelectStatement

ONE_RELEASE = "{release}"


class Chart:
    """The base class for the ways to display a panel's rows. The subclasses are in `charts/`."""

    max_rows: int = 12  # rows shown at a time
    min_rows: int = 1  # with fewer rows the panel counts as empty

    def apply_controls(self, selection: SelectStatement, context: PanelContext) -> SelectStatement:
        """Return the selection with the user's search and sort order applied."""
        return selection

    def page(self, context: PanelContext) -> int:
        """Return the number of the page of rows to show, starting at 1."""
        return 1

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        """Render the rows. It is called only if there are at least `min_rows`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Panel:
    """One titled section of a page: a query, and the chart that displays its rows.

    `title`, `note` and `empty` are templates (see `formatting.render_template`), filled in from the
    state and the first row.
    """

    name: str
    title: str
    query: PanelQuery
    chart: Chart
    note: str = ""  # explains what is counted, and what a share is a fraction of
    # None hides the panel if it is empty, unless a filter or a search made it so.
    empty: str | None = "No rows match."
    scope: str | None = None  # says which data it shows, if that differs from the page's scope
    is_wide: bool = True
    is_slow: bool = False  # the app shows the rest of the page first
    is_help: bool = False  # explains how to use the app, so the report omits it


@dataclass(frozen=True)
class Dropdown:
    """A drop-down list that sets one state key.

    Without an `empty_label`, the first option applies until the user selects another.
    """

    key: str
    label: str
    options: Analysis
    value: str  # the column with each option's value
    text: str  # the template for each option's label
    empty_label: str | None = None  # the label of the option that selects nothing
    resets: tuple[str, ...] = ()  # state keys to clear when the selection changes


@dataclass(frozen=True)
class TextInput:
    """A text field that sets one state key."""

    key: str
    label: str
    example: str = ""
    action: str = "Search"  # the label of the submit button
    is_code_block: bool = False


@dataclass(frozen=True)
class Page:
    """A dashboard page. Each page module in `pages/` defines one, named PAGE."""

    path: str
    title: str
    lead: str
    panels: tuple[Panel, ...]
    controls: tuple[Dropdown | TextInput, ...] = ()
    # The template that says which data the panels show. With the default, the state's library,
    # version, source and snapshot are checked, and choose one release of each library.
    scope: str = ONE_RELEASE
    ignores: tuple[str, ...] = ()  # state keys that a link may bring along, but that do not apply
    filters: tuple[str, ...] = ()  # state keys that clicks set, shown as removable chips
    menu: tuple[int, str] | None = None  # sort position and label of the menu entry
    parent: str | None = None  # the path of the parent page, if this one has no menu entry
    required_key: str | None = None  # a required state key; without it, the parent page is shown
    # The first row provides values for keys that the URL omits, such as the releases to compare.
    implied: Analysis | None = None
    # The report includes the page once per row, using the row as the state.
    # An empty tuple includes it once, and None omits it.
    in_report: Analysis | tuple[()] | None = None
