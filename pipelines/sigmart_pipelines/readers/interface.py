"""What a reader is: a way to claim the files that it knows, and a way to read them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.readers.records import Class, Extract, Module, Signature
from sigmart_pipelines.sources.files.entry import Entry

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Bundle:
    """Files that belong together, such as those of one mypy cache."""

    origin: str
    entries: tuple[Entry, ...]
    is_part: bool = False  # it adds to what was loaded from the origin before, not replaces it


class Context(Protocol):
    @property
    def limits(self) -> Limits: ...

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], size: int
    ) -> Iterator[Result]:
        """In order; in other processes if `size`, the work in bytes of JSON, repays that."""

    def close(self) -> None:
        """Ends the other processes, to get their memory back. `map` starts new ones."""


@dataclass(frozen=True)
class LazyModules(Generic[Item]):
    """An extract's modules, where each can be read by itself, in any process."""

    read: Callable[[Item], Module]
    items: Sequence[Item]  # in the order of their modules' names
    work: Sequence[int]  # for each item, in bytes of JSON

    def __iter__(self) -> Iterator[Module]:
        return map(self.read, self.items)


Shard = Callable[[], Iterable[Module]]


@dataclass(frozen=True)
class ShardedModules:
    """An extract's modules, where each process that reads some must hold the whole library."""

    shards: Callable[[], Sequence[Shard]]  # does what they have in common

    def __iter__(self) -> Iterator[Module]:
        return (module for shard in self.shards() for module in shard())


def checked(module: Module) -> Module:
    """Raises TypeError if a value that was copied from a dump, and should be text, is not."""
    signatures, classes = module.signatures, module.classes
    definitions: list[Signature | Class] = [*signatures, *classes]
    "".join([cross_ref.target for cross_ref in module.cross_refs])
    "".join([name for class_ in classes for name in class_.bases + class_.mro])
    "".join(
        [
            param.name
            for signature in signatures
            for param in signature.params
            if param.name is not None
        ]
    )
    "".join([variable.alias_of for variable in module.variables if variable.alias_of is not None])
    "".join(
        [definition.deprecated for definition in definitions if definition.deprecated is not None]
    )
    return module


@dataclass(frozen=True)
class Reader:
    source: str
    claim: Callable[[Sequence[Entry]], Iterable[Bundle]]
    read: Callable[[Bundle, Context], Iterable[Extract]]
    order: int = 0  # a lower one claims first
