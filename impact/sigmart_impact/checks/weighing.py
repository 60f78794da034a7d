"""Weighs a finding against the code of the project and of both releases, and adds advice."""

import re
from dataclasses import replace
from functools import cache, partial

from sigmart_impact.checks import leftovers, same_defaults
from sigmart_impact.checks.relevance import Relevance
from sigmart_impact.checks.values import is_dropped_option
from sigmart_impact.model.library import Library
from sigmart_impact.scanner.scan import Scan
from sigmart_warehouse.analysis.findings import ImpactFinding

_UNREAD = "nothing that the code does with the result reads it"
_IGNORED = "the new release ignores the parameter"
_SAYS_IGNORED = re.compile(
    r"\b(?:is (?:now )?(?:ignored|unused)|has no effect)\b"
    r"(?!,? (?:when|if|for|unless|on|with|in)\b)"  # only in some cases
)
_REMOVALS = ("name_removed", "param_removed", "keyword_removed")


class Weigher:
    """Raises or lowers the findings of one scan."""

    def __init__(self, library: Library, scan: Scan) -> None:
        self._library, self._scan, self._relevance = library, scan, Relevance(library)
        self._find_doubt = cache(partial(same_defaults.find_doubt, library))
        self._is_dropped = cache(self._find_dropped)

    def _find_dropped(self, name: str, param: str, value: str) -> bool:
        old, new = (side.params(name, param) for side in (self._library, self._library.later))
        return bool(old and new) and is_dropped_option(self._library, old, new, value)

    def weigh(self, finding: ImpactFinding) -> ImpactFinding | None:
        """Return the finding as it should be reported, or None if it says nothing."""
        if finding.change == "default_changed" and finding.param:
            return self._weigh_default(finding, finding.param)
        if finding.is_likely:
            finding = self._weigh_likely(finding)
        return self._add_advice(finding) if finding.change in _REMOVALS else finding

    def _weigh_default(self, finding: ImpactFinding, param: str) -> ImpactFinding | None:
        later = self._library.later
        notice = later.deprecation(finding.name, param)
        if notice and finding.doubt:
            return None  # the new default only marks the parameter as deprecated
        descriptions = [row["description"] or "" for row in later.params(finding.name, param)]
        if notice and any(map(_SAYS_IGNORED.search, [notice["message"], *descriptions])):
            # Passing the old default would restore nothing, and would raise a warning.
            return replace(finding, severity="info", keep=None, doubt=_IGNORED)
        if finding.keep and finding.old and self._is_dropped(finding.name, param, finding.old):
            finding = replace(finding, keep=None)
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

    def _add_advice(self, finding: ImpactFinding) -> ImpactFinding:
        """Add what the old release's notice, or the error that the new one raises, says to use."""
        library, name, param = self._library, finding.name, finding.param
        renamed = [row["param"] for row in library.params(name) if row["former_name"] == param]
        notice = library.deprecation(name, param)
        replacement = renamed[0] if param and renamed else notice and notice["replacement"]
        if not (param or replacement):
            replacement = leftovers.find_successor(library, name)
        if not param and (error := library.later.error_of(name)):
            finding = replace(
                finding, message=f"{name} now only raises an error: {error.rstrip('.')}."
            )
        return replace(finding, replacement=replacement or None)
