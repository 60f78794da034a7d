"""Runs the checks on the sites of a scan."""

from collections.abc import Callable, Iterator

from sigmart_pipelines.impact.checks import settings, subclasses, values
from sigmart_pipelines.impact.checks.causes import Cause
from sigmart_pipelines.impact.model.library import Library
from sigmart_pipelines.impact.model.sites import Site
from sigmart_pipelines.impact.scanner.scan import Scan

_CHECKS: dict[str, Callable[[Library, Site], Iterator[Cause]]] = {
    "subclass": subclasses.check_abstract_methods,
    "member": subclasses.check_member,
    "option": settings.check_option,
    "key": settings.check_key,
    "result": values.check_result,
    **dict.fromkeys(("call", "partial", "forwarded"), values.check_arguments),
}


def run_checks(library: Library, scan: Scan) -> Iterator[tuple[int, Cause]]:
    """Yield each cause with the number of its site."""
    for site_id, (_, site) in enumerate(scan.sites):
        if check := _CHECKS.get(site.kind):
            yield from ((site_id, cause) for cause in check(library, site))
