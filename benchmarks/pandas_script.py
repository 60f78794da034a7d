"""What a user might write instead of using sigmart: `pandas_script.py CACHE FOLDER`.

It writes callables and params, with readable types, from a JSON cache. It has no classes,
variables, public names, inheritance, checks or database.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

KINDS = ["positional", "optional", "star", "keyword", "double_star", "optional_keyword"]


def render(type_: Any) -> str | None:
    if type_ is None or isinstance(type_, str):
        return type_
    name = type_.get("type_ref") or type_.get("name") or type_[".class"].removesuffix("Type")
    inner = type_.get("args") or type_.get("arg_types") or type_.get("items")
    if not inner or type_[".class"] == "TypedDictType":
        return str(name)
    return f"{name}[{', '.join(str(render(item)) for item in inner)}]"


def functions(names: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for symbol in names.values():
        node = symbol.get("node") if isinstance(symbol, dict) else None
        if node and node[".class"] == "TypeInfo":
            yield from functions(node["names"])
        elif node and node[".class"] in ("FuncDef", "Decorator", "OverloadedFuncDef"):
            for item in filter(None, [*node.get("items", [node]), node.get("impl")]):
                yield item.get("func", item)


def main(cache: str, folder: str) -> None:
    callables: list[tuple[object, ...]] = []
    params = []
    for path in Path(cache).rglob("*.data.json"):
        module = json.loads(path.read_bytes())
        for function in functions(module["names"]):
            id_, type_ = len(callables), function["type"] or {}
            returns = render(type_.get("ret_type"))
            callables.append((id_, module["_fullname"], function["fullname"], returns))
            types = dict(enumerate(type_.get("arg_types", ())))
            for place, kind in enumerate(function["arg_kinds"]):
                name, annotation = function["arg_names"][place], render(types.get(place))
                params.append((id_, place, name, KINDS[kind], annotation, kind in (1, 5)))
    columns = ["callable_id", "module", "full_name", "return_type"]
    pd.DataFrame(callables, columns=columns).to_parquet(Path(folder, "callables.parquet"))
    columns = ["callable_id", "position", "name", "kind", "annotation", "has_default"]
    pd.DataFrame(params, columns=columns).to_parquet(Path(folder, "params.parquet"))


if __name__ == "__main__":
    main(*sys.argv[1:])
