"""One package of a griffe dump, with its names followed to where they are defined."""

import builtins
from collections.abc import Iterator
from typing import Any

from sigmart_pipelines.readers.griffe.expressions import Expression
from sigmart_pipelines.readers.syntax.naming import parent_of

Node = dict[str, Any]


def members_of(node: Node) -> dict[str, Node]:
    """They are a list up to griffe 0.x, then an object; from 2.0 left out when there are none."""
    members = node.get("members") or {}
    return members if isinstance(members, dict) else {member["name"]: member for member in members}


def dotted(expression: Expression | None) -> str | None:
    """`a.b.c`, if that is all that the expression is."""
    match expression:
        case {"cls": "ExprName", "name": str(name)}:
            return name
        case {"cls": "ExprAttribute", "values": list(values)}:
            parts = [name for name in map(dotted, values) if name]
            return ".".join(parts) if len(parts) == len(values) else None
        case str() if all(map(str.isidentifier, expression.split("."))):  # from inspection
            return None if expression in ("None", "True", "False") else expression
    return None


class Tree:
    def __init__(self, root: Node) -> None:
        self.modules: dict[str, Node] = dict(_modules(root["name"], root))
        self.members = {name: dict(members_of(node)) for name, node in self.modules.items()}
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
                self.members[f"{scope}.{name}"] = members_of(node)
                self._add_classes(f"{scope}.{name}")

    def _expand_stars(self, module: str) -> None:
        """Early releases of griffe leave a star import as a member called `pkg/mod/*`."""
        members = self.members[module]
        stars = [members.pop(name)["target_path"] for name in list(members) if name[-2:] == "/*"]
        for target in reversed(stars):  # the last import wins
            if target not in self.modules:
                self.open.add(module)
                continue
            self._expand_stars(target)
            listed, is_whole = self.exports(target)
            for name in self.members[target]:
                is_offered = name in listed if is_whole else name in listed or name[0] != "_"
                is_submodule = self.members[target][name]["kind"] == "module" and name not in listed
                if is_offered and not is_submodule and name not in members:
                    members[name] = {"kind": "alias", "target_path": f"{target}.{name}"}
                    self.starred.add((module, name))

    def exports(self, module: str) -> tuple[set[str], bool]:
        """The names seen in `__all__`, and whether they are all of it."""
        value = self.members[module].get("__all__", {}).get("value")
        stated = {
            name for name in self.modules[module].get("exports") or () if isinstance(name, str)
        }
        items = list(_items(value)) if value else [None]
        texts = {item.strip("'\"") for item in items if isinstance(item, str)}
        return stated | texts, all(isinstance(item, str) for item in items)

    def resolve(self, name: str, scope: str) -> tuple[str, Node | None] | None:
        """What `name` means in a module or class. The node is None for what lies outside."""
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
        for _ in range(50):  # aliases can form a circle
            path, *rest = full_name.split(".")
            node = self.modules.get(path)
            while node and rest and path in self.members and node["kind"] != "alias":
                node = self.members[path].get(rest[0])
                path = f"{path}.{rest.pop(0)}"
            if not node or node["kind"] != "alias":
                return full_name, None if rest else node
            full_name = ".".join([node["target_path"], *rest])
        return full_name, None


def _modules(name: str, node: Node) -> Iterator[tuple[str, Node]]:
    yield name, node
    for key, member in members_of(node).items():
        if member["kind"] == "module" and key.isidentifier():
            yield from _modules(f"{name}.{key}", member)


def _items(value: Expression) -> Iterator[Expression | None]:
    match value:
        case {"cls": "ExprList" | "ExprTuple", "elements": list(elements)}:
            yield from elements
        case {"cls": "ExprBinOp", "operator": "+", "left": left, "right": right}:
            yield from _items(left)
            yield from _items(right)
        case _:
            yield None
