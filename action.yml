name: sigmart
description: Check a dependency bump, or your own library's API, and report it in the job summary.

inputs:
  command:
    description: impact (a dependency bump), diff (your library's changes) or audit.
    default: impact
  path:
    description: The code to check.
    default: .
  library:
    description: For diff and audit, the library's import name.
    default: ""
  base:
    description: >-
      For impact, a git ref; by default the pull request's base, or else the latest releases.
      For diff, the old side, such as git:v1.2 or 1.2; by default latest.
    default: ""
  fail-on:
    description: Severities or rules that fail the job, separated by commas. Empty to never fail.
    default: breaking
  allow-incomplete:
    description: Set to true to pass although a file, a module or a library could not be checked.
    default: "false"
  accepted:
    description: The file of accepted findings.
    default: ""
  exclude:
    description: Patterns to leave out, one on each line.
    default: ""
  python-version:
    description: The Python that runs sigmart. The job's own Python is not changed.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install sigmart
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the checkout off sys.path, where its files could replace venv or pip.
      # Outside the usual tool cache, Python finds libpython only through LD_LIBRARY_PATH.
      run: |
        LD_LIBRARY_PATH="$(dirname "$PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        export LD_LIBRARY_PATH
        scripts="$RUNNER_TEMP/sigmart/bin"
        if [ "$RUNNER_OS" = Windows ]; then scripts="$RUNNER_TEMP/sigmart/Scripts"; fi
        if [ ! -x "$scripts/sigmart" ]; then
          "$PYTHON" -I -m venv "$RUNNER_TEMP/sigmart"
          "$scripts/python" -I -m pip install --quiet \
            -c "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
        fi
        printf 'sigmart=%s\nlibraries=%s\n' "$scripts/sigmart" "$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - name: Run sigmart
      shell: bash
      # Inputs reach the script only as variables, so that none is ever read as shell code.
      env:
        SIGMART: ${{ steps.install.outputs.sigmart }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        COMMAND: ${{ inputs.command }}
        CODE: ${{ inputs.path }}
        LIBRARY: ${{ inputs.library }}
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        ALLOW_INCOMPLETE: ${{ inputs.allow-incomplete }}
        FAIL_ON: ${{ inputs.fail-on }}
        ACCEPTED: ${{ inputs.accepted }}
        EXCLUDE: ${{ inputs.exclude }}
      run: |
        options=()
        if [ -n "$FAIL_ON" ]; then options+=("--fail-on=$FAIL_ON"); fi
        if [ "$ALLOW_INCOMPLETE" = true ]; then options+=(--allow-incomplete); fi
        if [ -n "$ACCEPTED" ]; then options+=("--accepted=$ACCEPTED"); fi
        while read -r pattern; do
          if [ -n "$pattern" ]; then options+=("--exclude=$pattern"); fi
        done <<< "$EXCLUDE"

        case "$COMMAND:$LIBRARY" in
          impact:*)
            base="${BASE:-$PULL_REQUEST_BASE}"
            # The checked-out merge may be with a newer commit of the base than the event names.
            merged="$(git rev-parse --quiet --verify 'HEAD^2' 2> /dev/null || true)"
            if [ -z "$BASE" ] && [ -n "$merged" ] && [ "$merged" = "$PULL_REQUEST_HEAD" ]; then
              base='HEAD^1'
            fi
            if [ -n "$base" ]; then options+=("--base=$base"); fi
            arguments=("$CODE") ;;
          diff:?*) arguments=("$LIBRARY" "${BASE:-latest}" "$CODE") ;;
          audit:?*) arguments=("$LIBRARY" "$CODE") ;;
          *)
            echo "::error::Set command to impact, or to diff or audit together with library."
            exit 2 ;;
        esac

        status=0
        messages="$RUNNER_TEMP/sigmart.log"
        if [ "$COMMAND" = impact ]; then
          "$SIGMART" impact "${options[@]}" --format github --summary "$GITHUB_STEP_SUMMARY" \
            -- "${arguments[@]}" 2> "$messages" || status=$?
        else
          "$SIGMART" "$COMMAND" "${options[@]}" --format markdown -- "${arguments[@]}" \
            2> "$messages" | tee "$RUNNER_TEMP/sigmart.md" || status=$?
          # GitHub drops a summary above 1 MiB. The log has the whole report.
          head -c 900000 "$RUNNER_TEMP/sigmart.md" >> "$GITHUB_STEP_SUMMARY"
        fi
        cat "$messages" >&2
        if [ "$COMMAND" != impact ] || [ "$status" -gt 1 ]; then
          # The counts, the version bump and any error. The indent makes them a code block.
          { printf '\n'; sed 's/^/    /' "$messages"; } >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
