"""Installs a release in its own environment, and keeps on disk what Python said about it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

UV = shutil.which("uv") or Path(__file__).parents[2] / ".tools" / "bin" / "uv"
OBSERVE = Path(__file__).with_name("observe.py")


class Environment:
    def __init__(self, work, library, requirement, also_install=""):
        self.folder = Path(work).resolve() / requirement
        self.library = library
        self.requirements = [requirement, *also_install.split()]
        self.cache = self.folder / "observed.json"
        self.answers = json.loads(self.cache.read_text()) if self.cache.exists() else {}

    def ask(self, questions):
        """Return all answers so far, after putting the new questions to `observe.py`."""
        if missing := sorted(set(questions) - set(self.answers)):
            python = self.folder / "venv" / "bin" / "python"
            if not self.answers:
                self.folder.mkdir(parents=True, exist_ok=True)
                self._run(UV, "venv", "-q", "--allow-existing", "-p", sys.executable, "venv")
                self._run(UV, "pip", "install", "-q", "-p", python, *self.requirements)
            (self.folder / "questions.json").write_text(json.dumps(missing))
            self._run(python, "-I", OBSERVE, self.library, "questions.json", "answers.json")
            self.answers |= json.loads((self.folder / "answers.json").read_text())
            self.cache.write_text(json.dumps(self.answers))
        return self.answers

    def public_names(self):
        """Return the description of each name that a walk of the library finds."""
        answers = self.ask(["*"])
        return {name: answers[name] for name in answers["*"] if (answers[name] or {}).get("exists")}

    def _run(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, input="")
        if done.returncode:
            raise RuntimeError(f"{self.requirements[0]}: {done.stderr[-1000:]}")
