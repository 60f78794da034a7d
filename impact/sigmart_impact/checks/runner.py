"""Runs the checks on the sites of a scan."""

from collections.abc import Callable, Iterator

from sigmart_impact.checks import (
    deprecations,
    keywords,
    modules,
    settings,
    subclasses,
    values,
)
from sigmart_impact.checks.causes import Cause
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Site
from sigmart_impact.scanner.scan import Scan

_CALLS = ("call", "partial", "forwarded")
# Each check, with the kinds of site that it examines.
_CHECKS: dict[Callable[[Library, Site], Iterator[Cause]], tuple[str, ...]] = {
    subclasses.check_abstract_methods: ("subclass",),
    subclasses.check_member: ("member",),
    settings.check_option: ("option",),
    settings.check_key: ("key",),
    modules.check_imported_module: ("import",),
    modules.check_dunder: ("dunder",),
    values.check_result: ("result",),
    values.check_arguments: _CALLS,
    keywords.check_keywords: ("call", "partial"),
    deprecations.check_deprecated: (*_CALLS, "reference", "import", "assignment"),
}


def run_checks(library: Library, scan: Scan) -> Iterator[tuple[int, Cause]]:
    """Yield each cause with the number of its site."""
    checks = list(_CHECKS) if library.later is not library else [deprecations.check_deprecated]
    for site_id, (_, site) in enumerate(scan.sites):
        for check in checks:
            if site.kind in _CHECKS[check]:
                yield from ((site_id, cause) for cause in check(library, site))
