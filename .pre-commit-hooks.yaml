# Each hook reads the whole project, so it takes its arguments from `args` and no file names.
- id: sigmart-diff
  name: sigmart diff
  description: "Fail on a breaking change to your library. Set args: [LIBRARY, git:REF, .]"
  entry: sigmart diff --fail-on breaking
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
  description: Fail if a dependency bump in this commit or push breaks your code.
  entry: sigmart impact --base HEAD --fail-on breaking
  language: python
  pass_filenames: false
  files: |
    (?x)(^|/)(
      [^/]*\.lock | pylock[^/]*\.toml | [^/]*conda-lock\.ya?ml | environment\.ya?ml
      | pyproject\.toml | setup\.(cfg|py)
      | [^/]*(requirements|constraints)[^/]*(/[^/]+)?\.(txt|in)
    )$
