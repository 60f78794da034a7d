"""One module for each page, found without a list."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from urllib.parse import parse_qsl, urlsplit

from sigmart_dashboards.declarations import Page
from sigmart_dashboards.sources import State


@cache
def all_pages() -> dict[str, Page]:
    """By path, in the order of the menu, each followed by the pages under it."""
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    pages = {module.PAGE.path: module.PAGE for module in modules}

    def place(page: Page) -> tuple[int, bool]:
        parent = page if page.under is None else pages[page.under]
        return parent.menu[0] if parent.menu else 0, page.under is not None

    return {page.path: page for page in sorted(pages.values(), key=place)}


def page_at(url: str) -> tuple[Page | None, State]:
    """The page and the state that an address names. Its host, if it has one, plays no part."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None, {}
    state = {key: value.strip() for key, value in parse_qsl(parts.query) if value.strip()}
    page = all_pages().get(parts.path.strip("/"))
    if page and page.needs and page.needs not in state:
        page = all_pages()[page.under or ""]
    return page, state
