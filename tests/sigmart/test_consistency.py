"""The command line and the Python functions are one interface."""

import inspect
import tomllib
from pathlib import Path

import pytest
import typer

import sigmart
from sigmart.cli import app
from sigmart.cli.output import terminal
from tests.support import ROOT

COMMANDS = typer.main.get_command(app).commands
# A function returns the rows, so how they are printed and the exit status are not its concern.
# Nor does it edit the user's files.
ONLY_FOR_A_SHELL = {
    *("format", "fail_on", "group", "unresolved", "diff"),
    *("fix", "unsafe_fixes", "update_accepted", "reason", "summary_file", "allow_incomplete"),
}
SPELT_OTHERWISE = {"remove": {"version"}, "export": {"format"}, "sql": {"values"}}


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - {"dashboard", "init", "serve"}))
def test_options_are_the_keywords_of_the_function(name):
    keywords = dict(inspect.signature(getattr(sigmart, name)).parameters)
    assert keywords.pop("home").default is None
    params = [param for param in COMMANDS[name].params if param.name not in ONLY_FOR_A_SHELL]
    assert {param.name for param in params} == keywords.keys() - SPELT_OTHERWISE.get(name, set())
    for param in params:
        if param.param_type_name == "option":
            assert f"--{param.name.replace('_', '-')}" in param.opts
            default = str(param.default) if isinstance(param.default, Path) else param.default
            assert keywords[param.name].default in (default, inspect.Parameter.empty)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_is_whole_and_in_a_user_s_terms(cli, name):
    assert all(param.help for param in COMMANDS[name].params)
    assert not any(text in cli(name, "--help").out for text in ("{", "<str>", "<list", "<int"))
    assert not COMMANDS[name].get_short_help_str(63).endswith("...")


def test_the_version_is_the_project_s(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert sigmart.__version__ == version
    assert cli("--version") == (0, f"sigmart {version}\n", "")


@pytest.mark.parametrize(
    ("where_all", "last"), [(None, "warning: 11"), ("see there", "warning: and 2 more; see there.")]
)
def test_warnings_are_cut_short_only_if_the_rest_can_be_seen(capsys, where_all, last):
    terminal.warn([str(number) for number in range(12)], where_all)
    assert capsys.readouterr().err.splitlines()[-1] == last


def test_audit_takes_one_rule_or_several(cli, sample_home):
    rule = "documented_default"
    printed = cli("audit", "sklearn", "--rule", rule, "--format", "json", home=sample_home).json()
    assert {row["rule"] for row in printed} == {rule}
    assert sigmart.audit("sklearn", rule=rule, home=sample_home).to_dicts() == printed
    with pytest.raises(sigmart.SigmartError, match=f"Choose from: .*{rule}"):
        sigmart.audit("sklearn", rule=[rule, "documented"], home=sample_home)


def test_show_takes_a_source(cli, sample_home):
    name = "sklearn.cluster.KMeans"
    assert set(sigmart.show(name, source="mypy", home=sample_home)["source"]) == {"mypy"}
    refused = cli("show", name, "--source", "griffe", home=sample_home)
    assert (refused.status, "It is in: source" in refused.err) == (2, True)
