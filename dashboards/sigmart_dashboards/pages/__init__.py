"""One module for each page, found without a list."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from sigmart_dashboards.declarations import Page


@cache
def all_pages() -> dict[str, Page]:
    """By path, in the order of the menu, each followed by the pages under it."""
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    pages = {module.PAGE.path: module.PAGE for module in modules}

    def place(page: Page) -> tuple[int, bool]:
        parent = page if page.under is None else pages[page.under]
        return parent.menu[0] if parent.menu else 0, page.under is not None

    return {page.path: page for page in sorted(pages.values(), key=place)}
