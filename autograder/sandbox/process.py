"""What the grader needs of a process that runs a student's code, however it was started."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from rlcheck.errors import StaffFault

KIT = Path(__file__).resolve().parents[2]  # a checkout, or site-packages

_INHERITED = ["LD_LIBRARY_PATH", "PYTHONHOME"] + (["PATH", "SYSTEMROOT"] * (os.name == "nt"))
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of the memory limit
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class Settings(NamedTuple):
    kind: str
    libraries: list[str]
    secrets: list[str]


class Usage(NamedTuple):
    cpu_seconds: float
    asleep: bool  # waiting of its own accord, and not for a busy machine
    memory_mb: float
    mapped_mb: float  # its address space
    threads: int


class Process(Protocol):
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path

    def usage(self) -> Usage:
        """As the operating system reports it. Raises OSError if the process has gone."""

    def has_ended(self) -> bool:
        """Once its replies have ended: whether it has gone, or has only closed their pipe."""

    def kill(self) -> None:
        """Safe from any thread, until `end` is called."""

    def end(self) -> int:
        """Kill it, clear up after it and return its exit code, or minus the fatal signal."""


class Launcher(Protocol):
    workspace: Path

    def start(self) -> Process:
        """A process that has seen no submission. The one before it must have been ended."""

    def close(self) -> None: ...


def start_interpreter(
    module: str, settings: Settings, workspace: Path, stdin: int, stdout: int
) -> "subprocess.Popen[bytes]":
    """Call `module.main(settings)` in a Python that shares no memory or secret with this one."""
    # The current folder may be a submission, with a numpy.py in it.
    path = [each for each in sys.path if each and Path(each).resolve() != Path.cwd()]
    path = [*map(os.path.realpath, path), str(KIT)]
    code = (
        "import gc, json, sys; gc.disable(); path, settings = json.loads(sys.argv.pop()); "
        "sys.path[:] = dict.fromkeys(sys.path[1:] + path); "
        f"from {module} import Settings, main; main(Settings(*settings))"
    )
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with (workspace / "log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-S", "-c", code, json.dumps([path, settings])],
            stdin=stdin,
            stdout=stdout,
            stderr=log,
            cwd=workspace,
            env=inherited | _ENVIRONMENT,
            start_new_session=True,  # Ctrl-C is for the grader, which then clears up
        )


def failure(workspace: Path) -> StaffFault:
    """The log is closed to a process before it is given a student's code."""
    log = workspace / "log"
    said = log.read_text("utf-8", "replace")[-2000:].strip() if log.exists() else ""
    return StaffFault(f"The sandbox failed. {said or 'Its process was ended from outside.'}")
