"""Weighs a finding against the code of the project and of both releases."""

import re
from dataclasses import replace
from functools import cache, partial

from sigmart_impact.checks import leftovers, same_defaults
from sigmart_impact.checks.relevance import Relevance
from sigmart_impact.model.library import Library
from sigmart_impact.scanner.scan import Scan
from sigmart_warehouse.analysis.findings import ImpactFinding

_UNREAD = "nothing that the code does with the result reads it"
_IGNORED = "the new release ignores the parameter"
_SAYS_IGNORED = re.compile(
    r"\b(?:is (?:now )?(?:ignored|unused)|has no effect)\b"
    r"(?!,? (?:when|if|for|unless|on|with|in)\b)"  # only in some cases
)


class Weigher:
    """Raises or lowers the findings of one scan."""

    def __init__(self, library: Library, scan: Scan) -> None:
        self._library, self._scan, self._relevance = library, scan, Relevance(library)
        self._find_doubt = cache(partial(same_defaults.find_doubt, library))

    def weigh(self, finding: ImpactFinding) -> ImpactFinding | None:
        """Return the finding as it should be reported, or None if it says nothing."""
        if finding.change == "default_changed" and finding.param:
            return self._weigh_default(finding, finding.param)
        return self._weigh_likely(finding) if finding.is_likely else finding

    def _weigh_default(self, finding: ImpactFinding, param: str) -> ImpactFinding | None:
        later = self._library.later
        notice = later.deprecation(finding.name, param)
        if notice and finding.doubt:
            return None  # the new default only marks the parameter as deprecated
        descriptions = [row["description"] or "" for row in later.params(finding.name, param)]
        if notice and any(map(_SAYS_IGNORED.search, [notice["message"], *descriptions])):
            # Passing the old default would restore nothing, and would raise a warning.
            return replace(finding, severity="info", keep=None, doubt=_IGNORED)
        if finding.severity != "silent":
            return finding
        document, site = self._scan.sites[finding.site_id]
        # The receiver may be of several classes, and the change must matter for each of them.
        names = site.details or (finding.name,)
        if all(self._relevance.is_unread(document, site, name, param) for name in names):
            return replace(finding, severity="info", doubt=_UNREAD)
        doubts = (
            self._find_doubt(name, param, str(finding.old), str(finding.new)) for name in names
        )
        doubt = next(filter(None, doubts), None)
        return replace(finding, severity="info", doubt=doubt) if doubt else finding

    def _weigh_likely(self, finding: ImpactFinding) -> ImpactFinding:
        kind = self._scan.sites[finding.site_id][1].kind
        if kind == "unresolved":
            return replace(finding, is_likely=self._scan.may_be_library_method(finding.site_id))
        if leftovers.is_still_handled(self._library, finding):
            return replace(finding, is_likely=False)
        if kind != "string" and leftovers.is_refused(self._library, finding):
            return replace(finding, severity="breaking", doubt=None, is_likely=False)
        return finding
