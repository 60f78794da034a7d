"""Runs the readers without Dagster or a warehouse, which makes a case cost milliseconds."""

from typing import NamedTuple

from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.load.plan.discovery import find_tasks
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_warehouse.core.errors import InputError


class ReadResult(NamedTuple):
    extracts: dict  # by library
    modules: dict  # by name
    messages: list  # the warnings and errors

    @property
    def signatures(self):
        return [signature for module in self.modules.values() for signature in module.signatures]

    def params(self, full_name):
        (signature,) = [
            signature for signature in self.signatures if signature.full_name == full_name
        ]
        return {param.name: param for param in signature.params}


def read(path, library=None, **limits):
    spec, limits = input_spec(str(path)), Limits(**limits)
    tasks, problems = find_tasks(spec, list_files(spec.location, limits), limits)
    found = ReadResult({}, {}, [problem.message for problem in problems])
    for task in tasks:
        try:
            for extract in READERS[task.source].read(task.bundle, Workers(limits, 1)):
                if library in (None, extract.library):
                    _add(found, extract)
        except InputError as error:
            found.messages.append(error.explanation)
    return found


def _add(found, extract):
    modules = list(extract.modules)
    found.extracts[extract.library] = extract
    found.modules.update((module.module, module) for module in modules)
    notes = [*extract.diagnostics, *(note for module in modules for note in module.diagnostics)]
    found.messages.extend(note.message for note in notes if note.severity != "info")
