#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Any failure stops the build.
set -euo pipefail
trap 'echo "setup.sh FAILED at line $LINENO: this autograder is not ready" >&2' ERR

source_folder="$(cd "$(dirname "$0")" && pwd)"
root="$(dirname "$source_folder")"

python3 -c 'import sys; sys.version_info >= (3, 10) or sys.exit("Python 3.10 or newer is needed")'
if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
fi

# Gradescope's harness needs the system's Python as it is.
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --quiet --requirement "$source_folder/requirements.txt"
"$root/venv/bin/python" -m compileall -q "$source_folder/kit"

# Grade the model solution exactly as a submission will be graded.
trial="$(mktemp -d)"
trap 'rm -rf "$trial"' EXIT
ln -s "$source_folder" "$trial/source"
ln -s "$root/venv" "$trial/venv"
cp "$source_folder/run_autograder" "$trial"
cp -r "$source_folder/solution" "$trial/submission"
echo '{}' > "$trial/submission_metadata.json"
bash "$trial/run_autograder"
python3 - "$trial/results/results.json" <<'PYTHON'
import json, sys

results = json.load(open(sys.argv[1]))
failed = [test for test in results["tests"] if test["status"] != "passed"]
if failed:
    sys.exit(f"The model solution fails {failed[0]['name']}:\n{failed[0]['output']}")
print(f"Ready: the model solution earns all {results['score']:g} points.")
PYTHON
