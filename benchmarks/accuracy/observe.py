"""Imports a library and answers questions about it. It runs in the library's own environment.

    python observe.py LIBRARY QUESTIONS.json ANSWERS.json

The question `*` lists the public names, `a.b` describes a name, and `a.b(key)` asks whether a call
accepts a keyword. The answer is null where Python cannot tell.
"""

import ast
import contextlib
import importlib
import inspect
import json
import os
import pkgutil
import re
import signal
import sys
import warnings
from unittest.mock import MagicMock

# Tests, and modules that start a program when they are imported.
NOT_IMPORTED = re.compile(r"_.*|tests?|conftest|test_\w+|\w+_test|setup")
SIDE_EFFECTS = re.compile(
    r"socket\.|subprocess\.|shutil\.|webbrowser\.|_thread\.start"
    r"|os\.(system|exec|fork|posix_spawn|kill|remove|rename|rmdir|mkdir|ch|truncate|link|symlink)"
)


def public_names(name, library):
    """Yield the modules, what they define or list in `__all__`, and the members of classes."""
    try:
        module = importlib.import_module(name)
    except BaseException:  # it needs something that is not installed
        return
    yield name
    listed = [item for item in getattr(module, "__all__", None) or () if isinstance(item, str)]
    for member in sorted({*vars(module), *listed}):
        with contextlib.suppress(Exception):
            value = getattr(module, member)
            home = str(getattr(value, "__module__", ""))
            is_imported = hasattr(module, "__path__") and is_in(home, library)
            if not member.startswith("_") and (home == name or member in listed or is_imported):
                yield f"{name}.{member}"
                for base in value.__mro__ if inspect.isclass(value) else ():
                    if is_in(base.__module__, library):
                        yield from (f"{name}.{member}.{key}" for key in vars(base) if key[0] != "_")
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not NOT_IMPORTED.fullmatch(child.name):
            yield from public_names(f"{name}.{child.name}", library)


def is_in(module, library):
    return module.lstrip("_").partition(".")[0] == library


def resolve(name):
    """Return the object with this name and its parent. Raises AttributeError if there is none."""
    parent_name, _, last = name.rpartition(".")
    parent = resolve(parent_name)[0] if parent_name else None
    if inspect.isfunction(parent):  # it may hide a module, from which names can still be imported
        parent = sys.modules.get(parent_name, parent)
    if parent is None or inspect.ismodule(parent):
        with contextlib.suppress(AttributeError):
            return getattr(parent, last), parent
        try:
            return importlib.import_module(name), parent
        except ModuleNotFoundError as error:
            if f"{name}.".startswith(f"{error.name}."):
                raise AttributeError(name) from error
            raise
        except AttributeError as error:  # the module exists, but fails on this platform
            raise ImportError(name) from error
    if inspect.isclass(parent) and last.startswith("__"):
        # Instances do not see the metaclass's special methods, and None switches one off.
        own = (vars(base)[last] for base in parent.__mro__ if last in vars(base))
        if next(own, None) is None:
            raise AttributeError(name)
    try:
        return getattr(parent, last), parent
    except Exception:  # a descriptor that works only on instances
        return inspect.getattr_static(parent, last), parent


def literal(value):
    """Return the repr of a value if that is a literal, and otherwise `?`."""
    with contextlib.suppress(Exception):
        if type(ast.literal_eval(repr(value))) is type(value) and value is not ...:
            return repr(value)
    return "?"


def describe(name, library):
    try:
        value, parent = resolve(name)
    except AttributeError:
        return {"exists": False}
    found = {"exists": True, "is_class": inspect.isclass(value), "definition": name}
    found["has_getattr"] = found["is_class"] and any(
        "__getattr__" in vars(b) for b in value.__mro__
    )
    member = name.rpartition(".")[2]
    if inspect.isclass(parent):
        owner = next((base for base in parent.__mro__ if member in vars(base)), parent)
        found["definition"] = f"{owner.__module__}.{owner.__qualname__}.{member}"
    elif inspect.isclass(value) or inspect.isroutine(value):
        found["definition"] = f"{value.__module__}.{value.__qualname__}"
    with contextlib.suppress(Exception):  # it has no signature
        function = value
        if inspect.isclass(value):
            own = (vars(base).get(key) for base in value.__mro__ for key in ("__init__", "__new__"))
            function = next(filter(None, own))
        function = inspect.unwrap(getattr(function, "__func__", function))
        if is_in(function.__module__, library) and inspect.isroutine(function):
            params = list(inspect.signature(value).parameters.values())
            if takes_self(value, parent, member) and params[0].kind.name != "VAR_POSITIONAL":
                del params[0]
            found["function"] = f"{function.__module__}.{function.__qualname__}"
            found["params"] = [
                [p.name, p.kind.name.lower(), None if p.default is p.empty else literal(p.default)]
                for p in params
            ]
    return found


def takes_self(value, parent, member):
    if not inspect.isclass(parent) or inspect.isclass(value) or inspect.ismethod(value):
        return False
    return not isinstance(inspect.getattr_static(parent, member), staticmethod)


def accepts(name, keyword):
    """Call with mock arguments. A call proves acceptance only if it refuses a made-up keyword."""
    function, _ = resolve(name)

    def refuses(key):
        required = [
            MagicMock()
            for param in inspect.signature(function).parameters.values()
            if param.default is param.empty and param.kind <= param.POSITIONAL_OR_KEYWORD
        ]
        signal.setitimer(signal.ITIMER_REAL, 0.3, 0.3)
        try:
            function(*required, **{key: MagicMock()})
        except BaseException as error:
            return isinstance(error, TypeError) and f"keyword argument '{key}'" in str(error)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
        return False

    return not refuses(keyword) if refuses("made_up_keyword") else None


def refuse_side_effects(event, arguments):
    if SIDE_EFFECTS.match(event) or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError(event)


def answer(question, library):
    name, _, keyword = question.rstrip(")").partition("(")
    try:
        if question == "*":
            return sorted(set(public_names(library, library)))
        return accepts(name, keyword) if keyword else describe(name, library)
    except BaseException:  # it needs something that is not installed
        return None


def main(library, questions_file, answers_file):
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    importlib.import_module(library)
    with open(questions_file) as source, open(answers_file, "w") as output:
        questions = json.load(source)
        if any("(" in question for question in questions):
            sys.addaudithook(refuse_side_effects)
        answers = {question: answer(question, library) for question in questions}
        answers |= {name: answer(name, library) for name in answers.get("*", ())}
        json.dump(answers, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
