"""Expands version ranges, bare names and lock files into single releases."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.sources.index.errors import fetch_problem
from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import distribution_to_fetch
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import InputSpec, Problem

if TYPE_CHECKING:
    from packaging.requirements import Requirement

    from sigmart_pipelines.sources.index.client import Index
    from sigmart_pipelines.sources.pins import Pin, PinFile


@dataclass
class Expansion:
    """What one input expands to: files (which have no pin), or releases."""

    parts: "dict[InputSpec, Pin | None]" = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    open_range: "Requirement | None" = None  # set until the index has been asked


def expand(specs: Sequence[InputSpec]) -> dict[InputSpec, Expansion]:
    """Expand the inputs as far as is possible without the network."""
    expansions = {}
    # An input that the user names wins over the same one in sigmart.toml.
    for spec in sorted(specs, key=lambda spec: spec.from_config):
        if spec not in expansions:
            try:
                expansions[spec] = _expand(spec)
            except InputError as error:
                problem = Problem(error.subject, "error", "rejected_input", error.explanation)
                expansions[spec] = Expansion(problems=[problem])
    return expansions


def resolve_ranges(expansions: dict[InputSpec, Expansion], index: "Index") -> None:
    """Ask the package index which releases each bare name and range stands for."""
    from sigmart_pipelines.sources.index.threads import map_in_threads

    ranges = [(spec, one.open_range) for spec, one in expansions.items() if one.open_range]
    answers = map_in_threads(
        lambda asked: index.pins(asked[1], all_releases=asked[0].all_releases), ranges
    )
    for (spec, _), pins in zip(ranges, answers, strict=True):
        if isinstance(pins, InputError):
            expansions[spec] = Expansion(problems=[fetch_problem(pins)])
        else:
            expansions[spec] = _of_pins(spec, pins)


def canonical_spec(spec: InputSpec) -> InputSpec:
    """Normalize an input, so that `a==1.5` and `a==1.5.0` are equal."""
    name, _, version = spec.location.partition("==")
    if is_requirement(spec) and version.replace(".", "").isdecimal() and name[-1:].isalnum():
        while version.endswith(".0"):
            version = version.removesuffix(".0")
        return replace(spec, location=f"{name}=={version}")
    return spec


def _expand(spec: InputSpec) -> Expansion:
    if is_requirement(spec):
        return _of_requirement(spec)
    if (listing := read_pins(spec.location)) is not None:
        return _of_pin_file(spec, listing)
    return Expansion({spec: None})


def _of_requirement(spec: InputSpec) -> Expansion:
    from sigmart_pipelines.sources.pins import Pin, exact_pin, parse_requirement

    if isinstance(spec.pin, Pin):
        return _of_pins(spec, [spec.pin])
    requirement = parse_requirement(spec.location)
    if spec.version and not requirement.specifier:
        requirement = parse_requirement(f"{requirement.name}=={spec.version}")
    pin = exact_pin(requirement)
    if spec.version and not (pin and version_key(pin.version) == version_key(spec.version)):
        raise _has_own_version(spec)
    return _of_pins(spec, [pin]) if pin else Expansion(open_range=requirement)


def _of_pin_file(spec: InputSpec, listing: "PinFile") -> Expansion:
    if spec.version:
        raise _has_own_version(spec)
    pins = listing.pins
    if spec.library:
        pins = [pin for pin in pins if pin.name == distribution_to_fetch(spec.library)]
    expansion = _of_pins(spec, pins)
    expansion.problems = list(listing.skipped)
    if not pins:
        cause = f"pins no release of {spec.library}" if spec.library else "pins no release"
        message = f"{cause}. A pin has the name on the index, as in scikit-learn==1.5.2."
        expansion.problems.append(Problem(spec.location, "error", "rejected_input", message))
    return expansion


def _of_pins(spec: InputSpec, pins: "Sequence[Pin]") -> Expansion:
    single = replace(spec, version=None, all_releases=False)
    return Expansion({replace(single, location=str(pin)): pin for pin in pins})


def _has_own_version(spec: InputSpec) -> InputError:
    cause = f"a fetched release has its own version, so it cannot be labelled {spec.version}"
    return InputError(spec.location, cause, "Leave out --version.")
