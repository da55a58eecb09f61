"""python -m benchmarks [ROW...] [--quick]: prints Markdown, and stops at any wrong result."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import psutil

from autograder.course.seed import VARIABLE
from autograder.sandbox.kinds import choose
from benchmarks import (
    classes,
    commands,
    figures,
    learners,
    mdps,
    reruns,
    staff_site,
    submissions,
    sweeps,
)
from benchmarks.bench import Bench
from benchmarks.timing import require

ROWS = {
    "class": [classes.beside_peers],
    "classes": [classes.every_assignment],
    "rerun": [reruns.one_resubmission],
    "site": [staff_site.pages],
    "grade": [submissions.grade],
    "student": [submissions.student],
    "figures": [figures.figures],
    "sweeps": [sweeps.sweeps],
    "control": [mdps.control],
    "planning": [mdps.planning],
    "scale": [classes.scale],
    "others": [commands.commands, learners.learners, learners.planners_and_bandits],
}
PACKAGES = ["numpy", "pytest", "gymnasium", "nbgrader", "otter-grader"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--quick", action="store_true", help="small sizes, to try the harness")
    parser.add_argument("--assignment", default="04-n-step", help="the one that the peers grade")
    parser.add_argument("--alone", action="store_true", help="leave out the other assignments")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    require(mdps.PEER_PYTHON.exists(), "the peers are not installed. Run `make bench`.")

    _set_up()
    print(_machine())
    if options.quick:
        print("\nThese are `--quick` sizes, to which the targets do not apply.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.assignment, options.quick, options.alone)
        for name in options.rows or ROWS:
            start = time.perf_counter()
            for part in ROWS[name]:
                part(bench)
            print(f"[{name} took {time.perf_counter() - start:.0f} s]", file=sys.stderr)


def _set_up() -> None:
    """Every command finds this environment's programs, the same cases, and compiled bytecode."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ[VARIABLE] = "benchmarks"
    ours = [mdps.ROOT / package for package in ("autograder", "rlcheck", "rlenv")]
    folders = [*ours, Path(sys.prefix, "lib"), mdps.PEER_PYTHON.parents[1] / "lib"]
    # Some libraries ship files that are not meant to compile, so the status says nothing.
    subprocess.run([sys.executable, "-m", "compileall", "-qq", *folders], capture_output=True)


def _machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    ask = "from importlib.metadata import version as v; print(v('bettermdptools'), v('numpy'))"
    peer, numpy = subprocess.check_output([mdps.PEER_PYTHON, "-c", ask], text=True).split()
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Linux {platform.release().split('-')[0]}"
        f". Confinement: {choose('auto')}. Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in PACKAGES)}, "
        f"bettermdptools {peer} (on numpy {numpy})."
    )


if __name__ == "__main__":
    main()
