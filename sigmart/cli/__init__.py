"""The command line. It parses arguments, calls `sigmart.api`, and prints.

Each command imports what does its work when it runs, so that `--help` and the others stay quick.
"""

import io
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
    """A command whose help shows each argument by its name, without Typer's braces and types."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Typer has no annotation for an option that repeats and takes several values each time.
        for param in self.params:
            if param.multiple and " " in (param.metavar or ""):
                param.nargs = len(str(param.metavar).split())

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a repeated option such as --lock, whose earlier values would be dropped."""
        for param in self.params:
            if param.nargs > 1 and not param.multiple and args.count(param.opts[0]) > 1:
                raise typer.BadParameter("it can be given only once.", ctx, param_hint=param.opts)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """List the words of the usage line."""
        return ["[OPTIONS]", *(name for name, _ in self.argument_help())]

    def argument_help(self) -> list[tuple[str, str]]:
        """List each argument with its help."""
        arguments = (param for param in self.params if isinstance(param, TyperArgument))
        return [
            (argument.metavar or str(argument.name).upper(), argument.help or "")
            for argument in arguments
        ]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Write the Arguments and Options sections of the help."""
        options = (param for param in self.get_params(ctx) if not isinstance(param, TyperArgument))
        option_help = [option.get_help_record(ctx) for option in options]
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
    """Run a command, and turn any error into a message and an exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)  # not Windows' code page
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
