"""The interface that every reader implements: claim the files it recognizes, then read them."""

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
    is_part: bool = False  # extends the origin's earlier snapshot instead of replacing it


class Context(Protocol):
    """The limits and the worker processes that the pipeline provides to a reader."""

    @property
    def limits(self) -> Limits:
        """The size limits that apply to the input."""

    @property
    def count(self) -> int:
        """How many processes can work at once."""

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], size: int
    ) -> Iterator[Result]:
        """Apply a function to the items, and yield the results in order.

        `size` estimates the work, as the number of bytes of JSON that take as long to read. Worker
        processes are used only if the work is large enough to justify starting them.
        """

    def close(self) -> None:
        """Stop the worker processes to free their memory. A later `map` starts new ones."""


@dataclass(frozen=True)
class LazyModules(Generic[Item]):
    """An extract's modules, each of which can be read independently in any process."""

    read: Callable[[Item], Module]
    items: Sequence[Item]  # in the order of their modules' names
    work: Sequence[int]  # the cost of each item, in bytes of JSON

    def __iter__(self) -> Iterator[Module]:
        return map(self.read, self.items)


Shard = Callable[[], Iterable[Module]]


@dataclass(frozen=True)
class ShardedModules:
    """An extract's modules, in shards that each need the whole library in memory."""

    shards: Callable[[], Sequence[Shard]]  # does the common work, then returns the shards

    def __iter__(self) -> Iterator[Module]:
        return (module for shard in self.shards() for module in shard())


def validate_module(module: Module) -> Module:
    """Return the module. Raise TypeError if a text field copied from a dump is not a string."""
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
    """A reader for one kind of input.

    `source` is the name that its snapshots are stored under. `claim` picks out the files that it
    recognizes and groups them into bundles. `read` turns a bundle into one extract for each
    library.
    """

    source: str
    claim: Callable[[Sequence[Entry]], Iterable[Bundle]]
    read: Callable[[Bundle, Context], Iterable[Extract]]
    order: int = 0  # readers with a lower number claim files first
