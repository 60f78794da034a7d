"""A command-line tool."""

import click
from click.testing import CliRunner


@click.group()
def main():
    pass


def check_runner():
    return CliRunner(mix_stderr=False).charset  # ?


def check_size():
    return len(click.get_terminal_size())  # ?


def check_arguments():
    return type(click.get_os_args()).__name__  # ?


def check_callback():
    return callable(click.Group("a").resultcallback())  # ?


def check_decorated_group():
    return callable(main.resultcallback())  # ?


def check_completion():
    return click.Option(["--a"], autocompletion=None).name  # ?


def check_style():
    return click.style("a", fg="red")  # ?


def check_choice():
    return list(click.Choice(["a"], case_sensitive=False).choices)  # ?
