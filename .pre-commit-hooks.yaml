# Each hook reads the whole project, so it takes its arguments from `args` and no file names.
- id: sigmart-diff
  name: sigmart diff
  description: "Fail on a breaking change to your library. Set args: [LIBRARY, git:REF, .]"
  entry: sigmart diff --fail-on breaking,unreadable_module
  language: python
  pass_filenames: false
  always_run: true  # pre-commit's file filters do not see a deleted module

- id: sigmart-audit
  name: sigmart audit
  description: "Fail on an inconsistency in your library. Set args: [LIBRARY, .]"
  entry: sigmart audit --fail-on silent,documented_parameter
  language: python
  pass_filenames: false
  types_or: [python, pyi]

- id: sigmart-impact
  name: sigmart impact
  description: Fail if a dependency bump in this commit breaks your code.
  entry: sigmart impact --fail-on breaking
  args: [., --base, HEAD]
  language: python
  pass_filenames: false
  files: (^|/)([^/]*\.lock|pylock[^/]*\.toml|pyproject\.toml|environment\.ya?ml|(requirements|constraints)[^/]*(/[^/]+)?\.txt)$
