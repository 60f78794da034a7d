"""What a page is made of. The app and the report draw the same declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlencode

from sigmart_dashboards.markup import Node
from sigmart_dashboards.results import Result, Selection
from sigmart_dashboards.sources import Analysis, Source, State
from sigmart_dashboards.wording import Row
from sigmart_warehouse.core.formats import as_text

# The entries that say which snapshots are looked at. Links carry them from page to page.
SCOPE = ("library", "version", "source")


def address(path: str, state: Mapping[str, str | None]) -> str:
    query = urlencode({key: value for key, value in state.items() if value})
    return f"/{path}?{query}" if query else f"/{path}"


@dataclass(frozen=True)
class Place:
    """A panel on a page in some state, as its drawing sees it."""

    path: str
    state: State  # what the address says
    entries: State  # that, and what it implies
    panel: str
    # Gives the href for an address. The report has none for a page that it does not hold.
    locate: Callable[[str, State], str | None]

    def changed(self, **entries: str | None) -> str | None:
        state = {key: value for key, value in {**self.state, **entries}.items() if value}
        return self.locate(self.path, state)

    def setting(self, name: str) -> str | None:
        """The panel's own `sort`, `page` or `find`."""
        return self.state.get(f"{self.panel}.{name}")


class Link(Protocol):
    def href(self, row: Row, place: Place) -> str | None: ...

    def is_chosen(self, row: Row, place: Place) -> bool: ...


class To:
    """Leads to another page: `To("callable", name="public_name")` takes `name` from that column."""

    def __init__(self, path: str, /, **columns: str) -> None:
        self.path, self.columns = path, columns

    def href(self, row: Row, place: Place) -> str | None:
        known = {**place.entries, **row}
        entries = {key: as_text(known.get(column)) for key, column in self.columns.items()}
        if not all(value for key, value in entries.items() if key not in SCOPE):
            return None
        library = entries.get("library") or known.get("library")
        stays = place.state.get("library") in (library, None)
        scope = {key: place.state.get(key) for key in SCOPE if stays}
        state = {**scope, **entries, "library": library}
        return place.locate(self.path, {key: value for key, value in state.items() if value})

    def is_chosen(self, row: Row, place: Place) -> bool:
        return False


class Filter:
    """Narrows this page to the row's values and goes to the panel `rows`; again, undoes it."""

    def __init__(self, **columns: str) -> None:
        self.columns = columns

    def href(self, row: Row, place: Place) -> str | None:
        first_pages = {key: None for key in place.state if key.endswith(".page")}
        if self.is_chosen(row, place):
            return place.changed(**first_pages, **dict.fromkeys(self.columns.keys() - SCOPE))
        href = place.changed(**first_pages, **self._entries(row))
        return href and f"{href}#rows"

    def is_chosen(self, row: Row, place: Place) -> bool:
        entries = self._entries(row).items()
        return all(place.state.get(key) == value for key, value in entries if key not in SCOPE)

    def _entries(self, row: Row) -> dict[str, str]:
        return {key: as_text(row.get(column)) for key, column in self.columns.items()}


class Drawing:
    """How a panel's rows are shown. `drawings/` has the kinds."""

    most: int = 12  # rows drawn at once
    fewest: int = 1  # with fewer rows the panel counts as empty

    def refine(self, selection: Selection, place: Place) -> Selection:
        """With the reader's own search and order."""
        return selection

    def page(self, place: Place) -> int:
        return 1

    def draw(self, result: Result, place: Place) -> Node:
        raise NotImplementedError


@dataclass(frozen=True)
class Panel:
    """Texts are templates (see `wording.sentence`), filled from the state and the first row."""

    name: str
    title: str
    source: Source
    drawing: Drawing
    note: str = ""  # what is counted, and out of what
    empty: str | None = "Nothing matches."  # says what to do next; None hides an empty panel
    is_wide: bool = True
    is_slow: bool = False  # the app first draws the page without it
    is_help: bool = False  # it tells how to use the app, so a report leaves it out


@dataclass(frozen=True)
class Choice:
    """A drop-down list. Without `anything`, the first option applies until another is chosen."""

    key: str
    label: str
    options: Analysis
    value: str  # column
    text: str  # template
    anything: str | None = None  # what the empty option says
    resets: tuple[str, ...] = ()  # entries that lose their meaning when this one changes


@dataclass(frozen=True)
class Text:
    key: str
    label: str
    example: str = ""
    action: str = "Search"  # what the form's button says
    is_code_block: bool = False


@dataclass(frozen=True)
class Page:
    """Each module in `pages/` has one, named PAGE."""

    path: str
    title: str
    lead: str
    panels: tuple[Panel, ...]
    controls: tuple[Choice | Text, ...] = ()
    filters: tuple[str, ...] = ()  # entries that clicks set, shown as chips that can be removed
    menu: tuple[int, str] | None = None  # place and label
    under: str | None = None  # the path of the menu entry that it belongs to
    needs: str | None = None  # an entry without which the page `under` is shown instead
    # Its first row fills in what the address leaves open, such as the releases to compare.
    implied: Analysis | None = None
    # The report holds the page once for each row, whose columns are the state. () holds it once.
    in_report: Analysis | tuple[()] | None = None
