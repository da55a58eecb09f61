# Grades a class with the hidden tests. It belongs in a PRIVATE repository that holds the course
# folder and that no student can read. Start it from the Actions tab. It needs:
#
#   the secret RLCOURSE_SEED   the text in .rlcourse/seed
#   the kit                    its wheel, committed as kit/rlcourse-*.whl, or else
#                              the secret RLCOURSE_KIT: a wheel's URL, or git+https://...@COMMIT
#   the class's work           a folder or an LMS download, committed anywhere in the repository
#
# roster.csv and marks/<assignment>.csv are used if they exist.
name: Grade a class

on:
  workflow_dispatch:
    inputs:
      assignment:
        description: The assignment, such as 04-n-step
        required: true
      submissions:
        description: The folder or zip, such as submissions/04-n-step.zip
        required: true

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - name: Refuse a public repository
        if: ${{ !github.event.repository.private }}
        run: |
          echo "This repository is public, and so are its hidden tests and grades." >&2
          exit 1

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # Never by name alone: an index may hold someone else's package of that name.
      - name: Install the kit
        env:
          KIT: ${{ secrets.RLCOURSE_KIT }}
        run: |
          wheels=(./kit/rlcourse-*.whl)
          if [[ "$KIT" == *://* ]]; then
            python -m pip install --quiet "rlcourse @ $KIT"
          elif [[ -z "$KIT" && ${#wheels[@]} == 1 && -f "${wheels[0]}" ]]; then
            python -m pip install --quiet "${wheels[0]}"
          else
            echo "Commit one wheel in kit/, or set the secret RLCOURSE_KIT to a URL." >&2
            exit 1
          fi

      - name: Grade
        env:
          RLCOURSE_SEED: ${{ secrets.RLCOURSE_SEED }}
          ASSIGNMENT: ${{ inputs.assignment }}
          SUBMISSIONS: ${{ inputs.submissions }}
        run: |
          options=(--out "$RUNNER_TEMP/graded")
          if [[ -f roster.csv ]]; then options+=(--roster roster.csv); fi
          if [[ -f "marks/$ASSIGNMENT.csv" ]]; then options+=(--marks "marks/$ASSIGNMENT.csv"); fi
          rlcourse grade-class "${options[@]}" -- "$ASSIGNMENT" "$SUBMISSIONS"

      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: |
          summary="$RUNNER_TEMP/graded/summary.md"
          if [[ -f "$summary" ]]; then cat "$summary" >> "$GITHUB_STEP_SUMMARY"; fi

      - name: Keep the grades, the feedback and junit.xml
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: graded
          path: ${{ runner.temp }}/graded
          if-no-files-found: ignore
