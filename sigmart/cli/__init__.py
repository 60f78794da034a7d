"""The command line: a thin layer over `sigmart.api`, which each command imports when it runs."""

import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand

from sigmart.cli import commands
from sigmart.cli.output.terminal import say
from sigmart_warehouse.core.errors import SigmartError, is_interruption
from sigmart_warehouse.core.home import Home


class Command(TyperCommand):
    """Its help shows each argument by its metavar alone, without Typer's braces and types."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(name for name, _ in self.argument_help())]

    def argument_help(self) -> list[tuple[str, str]]:
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return [(each.metavar or str(each.name).upper(), each.help or "") for each in arguments]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = (each for each in self.get_params(ctx) if not isinstance(each, TyperArgument))
        option_help = [each.get_help_record(ctx) for each in options]
        for title, rows in (("Arguments", self.argument_help()), ("Options", option_help)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)


# Plain help: Rich's would triple the start-up time.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
# The order of --help. Commands that are not named here follow.
_FIRST = ["run", "sql", "show", "diff", "audit", "impact", "usage", "dashboard", "report"]
_COMMANDS = {
    command.__name__: command
    for module in iter_modules(commands.__path__)
    for command in import_module(f"{commands.__name__}.{module.name}").COMMANDS
}
for name in dict.fromkeys([*_FIRST, *_COMMANDS]):
    app.command(cls=Command)(_COMMANDS[name])


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from sigmart import __version__

        print(f"sigmart {__version__}")
        raise typer.Exit


@app.callback()
def global_options(
    context: typer.Context,
    home: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Folder of the warehouse. Default: $SIGMART_HOME or ./sigmart-data."
        ),
    ] = None,
    debug: Annotated[bool, typer.Option("--debug", help="Show tracebacks.")] = False,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show sigmart's version."
        ),
    ] = False,
) -> None:
    """A warehouse of Python library APIs. Start with: sigmart run --sample"""
    context.obj = Home.locate(home)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        app(arguments, prog_name="sigmart")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if is_interruption(error):
            sys.exit(130)
        if "--debug" in arguments:
            raise
        if isinstance(error, SigmartError):
            say(f"error: {error}")
        else:
            say(
                f"error: unexpected {error!r}. Run with `sigmart --debug` and report what it shows."
            )
        sys.exit(2)
