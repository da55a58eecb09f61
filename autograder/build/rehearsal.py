"""Does what a student will do, in the unpacked student folder and with the model solution."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.build.contents import Files
from autograder.course.assignment import EXPERIMENT_FILE
from autograder.course.edition import Edition, hash_files
from rlcheck.judging.plan import PUBLIC_FILE

MOST_SECONDS = 900
NOT_THEIR_FAULT = 3  # the status with which a student's pytest gives up
# Every figure, from the first two runs of each experiment.
BRIEF_FIGURES = f"""
import itertools, runpy
from rlenv.experiments import Lab
Lab.track = lambda self, items: itertools.islice(items, 2)
runpy.run_path({EXPERIMENT_FILE!r}, run_name="__main__")
"""
# After the model solution, this makes each function's answers ones that no release has stored.
ASTRAY = """
def _astray(value):
    if isinstance(value, list | tuple):
        return [_astray(each) for each in value]
    return value + 1 if isinstance(value, int | float | np.number | np.ndarray) else value

def _straying(function):
    return lambda *arguments: _astray(function(*arguments))
"""
_drawn: set[str] = set()  # the hashes of folders whose figures this process has seen drawn


def rehearse(edition: Edition, student: Files) -> list[str]:
    """What would go wrong for a student with right answers."""
    solved = student | {f"{edition.manifest.module}.py": edition.solution.text().encode()}
    trials = (_run_tests, _draw_figures, _answer_otherwise)
    with ThreadPoolExecutor() as threads:
        found = threads.map(lambda trial: [*trial(edition, solved)], trials)
        return [problem for problems in found for problem in problems]


def _run_tests(edition: Edition, solved: Files) -> Iterator[str]:
    status, printed = _python(solved, "-m", "pytest")
    if status:
        yield f"in the student's folder, pytest does not pass the solution:\n{printed}"


def _draw_figures(edition: Edition, solved: Files) -> Iterator[str]:
    used = {n: each for n, each in solved.items() if n.endswith(".py") or n.startswith("data")}
    key = hash_files({name: each for name, each in used.items() if not name.startswith("test")})
    if EXPERIMENT_FILE not in solved or key in _drawn:
        return
    # An experiment may need all of its runs, so only a failure at its real size counts.
    status, printed = _python(solved, "-c", BRIEF_FIGURES)
    if status:
        status, printed = _python(solved, EXPERIMENT_FILE)
    if status:
        yield f"in the student's folder, the solution's figures are not drawn:\n{printed}"
    else:
        _drawn.add(key)


def _answer_otherwise(edition: Edition, solved: Files) -> Iterator[str]:
    if b"reference" not in solved[PUBLIC_FILE]:
        return
    names = [e.name for e in edition.manifest.exercises if e.kind != "written" and not e.method]
    script = f"{edition.manifest.module}.py"
    strayed = "".join(f"{name} = _straying({name})\n" for name in names)
    program = solved[script] + (ASTRAY + strayed).encode()
    if _python(solved | {script: program}, "-m", "pytest")[0] == NOT_THEIR_FAULT:
        yield (
            f"{PUBLIC_FILE} passes the student's own answer to `reference`, which a student's "
            "folder cannot run. Move that test to the hidden file, or judge the answer without it."
        )


def _python(files: Files, *arguments: str) -> tuple[int, str]:
    """The exit status, and the end of what was printed."""
    ours = ("PYTEST_", "RLCOURSE_")
    environment = {name: each for name, each in os.environ.items() if not name.startswith(ours)}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        try:
            done = subprocess.run(
                [sys.executable, *arguments],
                cwd=folder,
                env=environment | {"PYTHONUTF8": "1", "MPLBACKEND": "Agg"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=MOST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return 1, f"It did not end within {MOST_SECONDS} seconds."
    return done.returncode, done.stdout.decode(errors="replace")[-2000:].strip()
