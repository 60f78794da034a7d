"""Runs the readers without Dagster or a warehouse, which makes a case cost milliseconds."""

from typing import NamedTuple

from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.load.plan.discovery import find_tasks
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_warehouse.core.errors import InputError


class Read(NamedTuple):
    extracts: dict  # by library
    modules: dict  # by name
    messages: list  # the warnings and errors

    @property
    def signatures(self):
        return [each for module in self.modules.values() for each in module.signatures]

    def params(self, full_name):
        (signature,) = [each for each in self.signatures if each.full_name == full_name]
        return {param.name: param for param in signature.params}


def read(path, library=None, **limits):
    spec, limits = input_spec(str(path)), Limits(**limits)
    jobs, problems = find_tasks(spec, list_files(spec.location, limits), limits)
    found = Read({}, {}, [each.message for each in problems])
    for job in jobs:
        try:
            for extract in READERS[job.source].read(job.bundle, Workers(limits, 1)):
                if library in (None, extract.library):
                    _add(found, extract)
        except InputError as error:
            found.messages.append(error.explanation)
    return found


def _add(found, extract):
    modules = list(extract.modules)
    found.extracts[extract.library] = extract
    found.modules.update((each.module, each) for each in modules)
    notes = [*extract.diagnostics, *(note for each in modules for note in each.diagnostics)]
    found.messages.extend(each.message for each in notes if each.severity != "info")
