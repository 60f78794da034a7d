import re
import shlex

from scripts.data_dictionary import data_dictionary
from tests.support import ROOT

SERVERS = ("dashboard", "serve")  # they do not end, and have tests of their own


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs" / "tables.md").read_text() == data_dictionary(), "run `make docs`"


def test_the_readme_commands_print_what_it_shows(cli):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ sigmart (.*)\n((?:[^$\n].*\n)*)", "".join(blocks), re.MULTILINE)
    assert steps
    for command, shown in steps:
        arguments = shlex.split(command, comments=True)
        if arguments[0] not in SERVERS:
            result = cli(*arguments)
            assert result.status == 0, result.err
            assert shown in result.out, command
