"""Indexes one library of a griffe dump, and resolves names in it."""

import builtins
from collections.abc import Iterator
from typing import Any

from sigmart_pipelines.readers.griffe.expressions import Expression
from sigmart_pipelines.readers.syntax.naming import parent_of

Node = dict[str, Any]


def get_members(node: Node) -> dict[str, Node]:
    """Return a node's members by name. griffe 0.x writes a list, and 2.0 omits an empty one."""
    members = node.get("members") or {}
    return members if isinstance(members, dict) else {member["name"]: member for member in members}


def dotted_path(expression: Expression | None) -> str | None:
    """Return `a.b.c` if the expression is just a dotted name, and otherwise None."""
    match expression:
        case {"cls": "ExprName", "name": str(name)}:
            return name
        case {"cls": "ExprAttribute", "values": list(values)}:
            parts = [name for name in map(dotted_path, values) if name]
            return ".".join(parts) if len(parts) == len(values) else None
        case str() if all(map(str.isidentifier, expression.split("."))):  # from inspection
            return None if expression in ("None", "True", "False") else expression
    return None


class Tree:
    """The modules, classes and members of one library, indexed by full name."""

    def __init__(self, roots: list[Node]) -> None:
        self.modules: dict[str, Node] = {
            name: node for root in roots for name, node in _iter_modules(root["name"], root)
        }
        self.members = {name: dict(get_members(node)) for name, node in self.modules.items()}
        self.starred: set[tuple[str, str]] = set()  # module and name
        self.open: set[str] = set()  # modules with a star import from outside the dump
        for module in self.modules:
            self._expand_stars(module)
        self.classes: dict[str, Node] = {}
        for module in self.modules:
            self._add_classes(module)

    def _add_classes(self, scope: str) -> None:
        for name, node in self.members[scope].items():
            if node["kind"] == "class" and f"{scope}.{name}" not in self.members:
                self.classes[f"{scope}.{name}"] = node
                self.members[f"{scope}.{name}"] = get_members(node)
                self._add_classes(f"{scope}.{name}")

    def _expand_stars(self, module: str) -> None:
        """Expand the star imports that early griffe releases leave as members named `pkg/mod/*`."""
        members = self.members[module]
        stars = [members.pop(name)["target_path"] for name in list(members) if name[-2:] == "/*"]
        for target in reversed(stars):  # the last import wins
            if target not in self.modules:
                self.open.add(module)
                continue
            self._expand_stars(target)
            listed, is_complete = self.read_all(target)
            for name in self.members[target]:
                is_exported = name in listed if is_complete else name in listed or name[0] != "_"
                is_submodule = self.members[target][name]["kind"] == "module" and name not in listed
                if is_exported and not is_submodule and name not in members:
                    members[name] = {"kind": "alias", "target_path": f"{target}.{name}"}
                    self.starred.add((module, name))

    def read_all(self, module: str) -> tuple[set[str], bool]:
        """Return the known names in the module's `__all__`, and whether that list is complete."""
        value = self.members[module].get("__all__", {}).get("value")
        stated = {
            name for name in self.modules[module].get("exports") or () if isinstance(name, str)
        }
        items = list(_iter_list_items(value)) if value else [None]
        texts = {item.strip("'\"") for item in items if isinstance(item, str)}
        return stated | texts, all(isinstance(item, str) for item in items)

    def resolve(self, name: str, scope: str) -> tuple[str, Node | None] | None:
        """Resolve a name in a scope to its full name and node. An external name has no node."""
        first, _, rest = name.partition(".")
        module = scope
        while module not in self.modules:
            module = parent_of(module)
        for holder in (scope, module):
            if first in self.members[holder]:
                return self.follow(f"{holder}.{name}")
        if hasattr(builtins, first):
            return f"builtins.{name}", None
        return self.follow(name) if rest and first in self.modules else None

    def follow(self, full_name: str) -> tuple[str, Node | None]:
        """Follow aliases to the definition, and return its full name and node."""
        for _ in range(50):  # aliases can form a cycle
            path, *rest = full_name.split(".")
            node = self.modules.get(path)
            while node and rest and path in self.members and node["kind"] != "alias":
                node = self.members[path].get(rest[0])
                path = f"{path}.{rest.pop(0)}"
            if not node or node["kind"] != "alias":
                return full_name, None if rest else node
            full_name = ".".join([node["target_path"], *rest])
        return full_name, None


def _iter_modules(name: str, node: Node) -> Iterator[tuple[str, Node]]:
    yield name, node
    for key, member in get_members(node).items():
        if member["kind"] == "module" and key.isidentifier():
            yield from _iter_modules(f"{name}.{key}", member)


def _iter_list_items(value: Expression) -> Iterator[Expression | None]:
    match value:
        case {"cls": "ExprList" | "ExprTuple", "elements": list(elements)}:
            yield from elements
        case {"cls": "ExprBinOp", "operator": "+", "left": left, "right": right}:
            yield from _iter_list_items(left)
            yield from _iter_list_items(right)
        case _:
            yield None
