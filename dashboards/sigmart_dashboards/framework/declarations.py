"""The classes that pages are declared with. The app and the report render the same declarations."""

from collections.abc import Mapping
from dataclasses import dataclass

from sigmart_dashboards.framework.chart import Chart
from sigmart_dashboards.framework.queries import SCOPE, Analysis, PanelQuery, State

ONE_RELEASE = "{release}"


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
    empty: str | None = None  # without this text, a panel that has nothing to show is hidden
    dumps_lack: str = ""  # follows `empty` if a release in view was not read from its code
    scope: str | None = None  # says which data it shows, if that differs from the page's scope
    is_wide: bool = True
    is_lookup: bool = False  # its rows are for searching, so the default report omits it
    is_help: bool = False  # explains how to use the app, so no report has it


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
    is_multiple: bool = False  # any number can be selected, and the state joins them with commas


@dataclass(frozen=True)
class Switch:
    """A choice between a few fixed values of one state key. The value "" is the default."""

    key: str
    label: str
    options: Mapping[str, str]  # the label of each value
    resets: tuple[str, ...] = ()


@dataclass(frozen=True)
class TextInput:
    """A text field that sets one state key."""

    key: str
    label: str
    example: str = ""
    action: str = "Search"  # the label of the submit button
    is_code_block: bool = False
    resets: tuple[str, ...] = ()


Control = Dropdown | Switch | TextInput


@dataclass(frozen=True)
class Page:
    """A dashboard page. Each page module in `pages/` defines one, named PAGE."""

    path: str
    title: str
    lead: str
    panels: tuple[Panel, ...]
    hint: str = ""  # follows the lead in the app, to explain its controls
    controls: tuple[Control, ...] = ()
    # The template that says which data the panels show. With the default, the state's library,
    # version, source and snapshot are checked, and choose one release of each library.
    scope: str = ONE_RELEASE
    filters: tuple[str, ...] = ()  # state keys that clicks set, shown as removable chips
    menu: tuple[int, str] | None = None  # sort position and label of the menu entry
    opens_on_all: bool = False  # its menu entry does not keep the library in view
    parent: str | None = None  # the path of the parent page, if this one has no menu entry
    required_key: str | None = None  # a required state key; without it, the parent page is shown
    # The first row provides values for keys that the URL omits, such as the releases to compare.
    implied: Analysis | None = None
    # The report includes the page once for each of these states, or of the rows of this analysis.
    in_report: Analysis | tuple[State, ...] = ()

    @property
    def required_choices(self) -> dict[str, Dropdown]:
        """The drop-down lists that always have a selection, by their key."""
        dropdowns = (control for control in self.controls if isinstance(control, Dropdown))
        return {dropdown.key: dropdown for dropdown in dropdowns if not dropdown.empty_label}

    @property
    def keys(self) -> list[str]:
        """The state keys that apply to the page, apart from the settings of its panels."""
        scope = SCOPE if self.scope == ONE_RELEASE else ()
        controlled = (control.key for control in self.controls)
        keys = [self.required_key, *controlled, *scope, *self.filters]
        return list(dict.fromkeys(filter(None, keys)))
