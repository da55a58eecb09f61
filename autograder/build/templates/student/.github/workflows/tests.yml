# Runs the public tests on every push. This is for your own information: it is not your grade.
name: Public tests

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # IPython reads notebooks that have % or ! lines.
      - name: Install
        run: python -m pip install --quiet --requirement requirements.txt ipython

      - name: Run the public tests
        run: |
          report="$RUNNER_TEMP/report.txt"
          status=0
          python -m pytest --color=no > "$report" 2>&1 || status=$?

          # What your code prints must be read neither as a workflow command nor as Markdown.
          token="$(python -I -c 'import secrets; print(secrets.token_hex())')"
          echo "::stop-commands::$token"
          cat "$report"
          printf '\n::%s::\n' "$token"
          {
            printf '## Public tests\n\n'
            tail -c 150000 "$report" | tr '\r' '\n' | sed 's/^/    /'
          } >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
