"""Commands in `console` blocks are run on the sample. Those in `sh` blocks need the network or
the reader's own files, so they are only parsed."""

import re
import shlex
import shutil

import pytest
import typer

from scripts.data_dictionary import data_dictionary
from scripts.reference import reference
from sigmart.cli import app
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SERVERS = ("dashboard", "serve")  # they do not end, and have tests of their own
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))


def steps(page):
    """Each command, with the output that the page shows for it."""
    return re.findall(
        r"^\$ sigmart (.*)\n((?:(?!\$ ).*\n)*)", blocks(page, "console"), re.MULTILINE
    )


def test_generated_pages_are_current():
    assert (ROOT / "docs/reference/tables.md").read_text() == data_dictionary(), "run `make docs`"
    assert (ROOT / "docs/reference/commands.md").read_text() == reference(), "run `make docs`"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if steps(page)], ids=lambda page: page.name
)
def test_commands_print_what_the_page_shows(page, cli, home, sample_home):
    shutil.copytree(sample_home, home)
    for command, shown in steps(page):
        arguments = shlex.split(command, comments=True)
        if arguments[0] not in SERVERS:
            result = cli(*arguments)
            assert result.status == 0, result.err
            for part in shown.split("...\n"):
                assert part.strip("\n") in result.out, command


@each_page
def test_other_commands_parse(page):
    commands = typer.main.get_command(app).commands
    for line in re.findall(r"^sigmart (.*)", blocks(page, "sh"), re.MULTILINE):
        name, *arguments = shlex.split(re.split(r" [|>]", line)[0], comments=True)
        assert commands[name].make_context(name, arguments).args == []


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
