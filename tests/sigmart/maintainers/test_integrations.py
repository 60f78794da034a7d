"""The pre-commit hooks, the GitHub Action and the workflows in the docs.

The hooks and the action run the sigmart that is under test, instead of installing another.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.sigmart.maintainers.repositories import commit, create_shop, git
from tests.support import ROOT, write_files, write_wheel

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BIN = Path(sys.executable).parent


def run(command, folder, **env):
    env = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **env}
    env = {name: str(value) for name, value in env.items()}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The shop, with a staged dependency bump that breaks it."""
    for version, code in (("1.0", "def cut(): ..."), ("2.0", "")):
        write_wheel(tmp_path / "wheels", "kit", version, {"kit/__init__.py": code})
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (tmp_path / "wheels").as_uri())
    folder = create_shop(tmp_path / "shop")
    commit(folder, {"requirements.txt": "kit==1.0\n", "app.py": "import kit\nkit.cut()\n"}, "app")
    write_files(folder, {"requirements.txt": "kit==2.0\n"})
    git(folder, "add", "-A")
    return folder


def test_no_input_is_interpolated_into_a_script():
    scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
    assert scripts
    assert [script for script in scripts if "${{" in script] == []


@pytest.mark.slow
def test_the_hooks_with_pre_commit(project, tmp_path):
    hooks = create_shop(tmp_path / "hooks")
    name = ".pre-commit-hooks.yaml"
    commit(hooks, {name: (ROOT / name).read_text()}, "hooks")
    used = [
        {"id": "sigmart-diff", "args": ["shop", "git:v1.2.0", "."], "language": "system"},
        {"id": "sigmart-audit", "args": ["shop", "."], "language": "system"},
        {"id": "sigmart-impact", "language": "system"},
    ]
    config = {"repos": [{"repo": str(hooks), "rev": "hooks", "hooks": used}]}
    write_files(project, {".pre-commit-config.yaml": yaml.dump(config), "new.py": ""})
    git(project, "add", "-A")
    done = run(["pre-commit", "run"], project, PRE_COMMIT_HOME=tmp_path / "store")
    outcomes = re.findall(r"^sigmart (\w+)\.+(\w+)$", done.stdout, re.MULTILINE)
    assert outcomes == [("diff", "Failed"), ("audit", "Passed"), ("impact", "Failed")], done.stdout
    assert "shop.refund" in done.stdout and "kit.cut" in done.stdout
    assert "files were modified" not in done.stdout

    git(project, "commit", "-m", "Bump kit")
    pushed = ["pre-commit", "run", "sigmart-impact", "--from-ref", "app", "--to-ref", "HEAD"]
    done = run(pushed, project, PRE_COMMIT_HOME=tmp_path / "store")
    assert (done.returncode, "kit.cut" in done.stdout) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("inputs", "status", "in_summary"),
    [
        ({"base": "HEAD"}, 1, "kit.cut"),
        ({"command": "diff", "library": "shop", "base": "git:v1.2.0"}, 1, "that is 2.0.0"),
        ({"command": "audit", "library": "shop", "exclude": "a b\nshop.Till"}, 0, "0 findings"),
        ({"command": "diff", "library": "shop", "base": "git:$(echo x)"}, 2, "no $(echo x)"),
    ],
)
def test_the_action(project, tmp_path, inputs, status, in_summary):
    values = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | inputs
    step = ACTION["runs"]["steps"][-1]
    env = {
        name: values.get(expression.strip("${} ").removeprefix("inputs."), "")
        for name, expression in step["env"].items()
    }
    env["SIGMART"] = BIN / "sigmart"
    summary = tmp_path / "summary.md"
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = run(command, project, RUNNER_TEMP=tmp_path, GITHUB_STEP_SUMMARY=summary, **env)
    assert done.returncode == status, done.stderr
    assert in_summary in summary.read_text()
    assert ("::error file=app.py" in done.stdout) == ("command" not in inputs)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_the_workflows_pass_actionlint(tmp_path):
    pages = "".join(page.read_text() for page in sorted((ROOT / "docs").rglob("*.md")))
    blocks = re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL)
    # As a local action, its metadata and the inputs that a workflow gives it are checked too.
    workflows = [re.sub(r"OWNER/sigmart@\S+", "./", text) for text in blocks if "\njobs:" in text]
    assert len(workflows) >= 2
    # actionlint does not read the steps of an action, so they are given to it as a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflows.append(yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}}))
    files = {f".github/workflows/{number}.yml": text for number, text in enumerate(workflows)}
    write_files(tmp_path, {**files, "action.yml": (ROOT / "action.yml").read_text()})
    git(tmp_path, "init")
    done = run(["actionlint"], tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
