"""Finds the uses of what the target release deprecates, whether or not the old one did too."""

from collections.abc import Iterator
from typing import Any

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Candidate, Cause, Site


def check_deprecated(library: Library, site: Site) -> Iterator[Cause]:
    """Report the deprecations that apply whichever of its candidates the site refers to."""
    found, *others = (_find_notices(library.later, site, name) for name in site.candidates)
    for param, notice in found.items():
        if all(param in other for other in others):
            name = site.candidates[0].public_name or site.candidates[0].name
            subject = f"{name}: {param}" if param else name
            message = f"{subject} is deprecated. {notice['message']}".strip()
            yield Cause(
                "info",
                "deprecated",
                name,
                message,
                param,
                new=notice["message"],
                replacement=notice["replacement"],
            )


def _find_notices(
    library: Library, site: Site, candidate: Candidate
) -> dict[str | None, dict[str, Any]]:
    name = candidate.public_name or candidate.name
    notices: dict[str | None, dict[str, Any] | None] = {}
    if site.kind != "forwarded":
        notices[None] = library.deprecation(candidate.name, None) or library.deprecation(name, None)
    # Importing a callable does not warn; its calls do, and they are reported.
    is_callable = library.scopes.resolve(name).kind in ("callable", "class")
    if site.kind == "import" and is_callable and (notice := notices[None]):
        return {None: notice} if notice["evidence"] == "module_getattr" else {}
    signatures = library.signatures(name).values()
    for passed in candidate.passed:
        params = [passed.param, passed.keyword]
        if passed.position is not None:  # the target may have another name for that position
            params = [at for one in signatures for at in one.positional[passed.position :][:1]]
        for param in filter(None, params):
            rows = library.params(name, param)
            is_positional_only = any(row["warns_if_positional"] for row in rows)
            if passed.passed_by == "position" or (
                passed.passed_by == "keyword" and not is_positional_only
            ):
                notices[param] = library.deprecation(name, param)
    return {param: notice for param, notice in notices.items() if notice}
