"""Prints docs/reference/commands.md from the commands and functions. `make docs` saves it."""

import inspect

import typer

import sigmart
from sigmart.cli import app

INTRODUCTION = """\
# Commands and Python functions

<!-- Made by `make docs` from sigmart/cli and sigmart/api. -->

`--home DIR` and `--debug` go before the command. The home is `--home`, else `$SIGMART_HOME`, else
`./sigmart-data`. Data goes to standard output; progress and messages go to standard error.
`sigmart --version` prints `sigmart.__version__`.

| Exit status | Means |
|---|---|
| 0 | Done, perhaps with warnings |
| 1 | An input was rejected (the rest is published), `--fail-on` was met, or `verify` failed |
| 2 | Nothing could be done |

In Python, what `sigmart.__all__` lists is public, and nothing else. Functions return polars frames
unless they say otherwise. They raise `sigmart.SigmartError`, with `subject`, `cause` and `remedy`.
A keyword means what the option of that name does; for a repeatable one, give one value or a list.
"""


def commands() -> dict:
    return typer.main.get_command(app).commands


def plain_signature(name: str) -> str:
    signature = inspect.signature(getattr(sigmart, name))
    params = [param.replace(annotation=param.empty) for param in signature.parameters.values()]
    return f"sigmart.{name}{inspect.Signature(params)}"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _function_lines(name: str) -> list[str]:
    return ["```text", plain_signature(name), "```", "", inspect.getdoc(getattr(sigmart, name)), ""]


def _section(name: str, command) -> str:
    context = typer.Context(command, info_name=name)
    usage = " ".join(["sigmart", name, *command.collect_usage_pieces(context)])
    lines = [f"## {name}", "", command.help.partition("\n\nExample:")[0], "", f"    {usage}", ""]
    options = (param for param in command.params if param.param_type_name == "option")
    records = [*command.argument_help(), *(option.get_help_record(context) for option in options)]
    if rows := [f"| `{_cell(flags)}` | {_cell(text)} |" for flags, text in records]:
        lines += ["| Argument | Meaning |", "|---|---|", *rows, ""]
    if name in sigmart.__all__:
        lines += _function_lines(name)
    return "\n".join(lines)


def reference() -> str:
    sections = [_section(*item) for item in commands().items()]
    for name in sorted(set(sigmart.__all__) - commands().keys()):
        if inspect.isfunction(getattr(sigmart, name)):
            sections.append("\n".join([f"## {name}", "", *_function_lines(name)]))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    print(reference(), end="")
