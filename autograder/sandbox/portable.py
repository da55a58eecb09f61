"""A new, unconfined interpreter for each program. It needs no fork, signal or resource limit."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import psutil

from autograder.sandbox.process import Settings, Usage, failure, start_interpreter


class PortableLauncher:
    def __init__(self, settings: Settings) -> None:
        self.workspace = Path(tempfile.mkdtemp(prefix="rlcourse-")).resolve()
        self._settings = settings
        self._spare = PortableProcess(settings, self.workspace)

    def start(self) -> "PortableProcess":
        process, self._spare = self._spare, PortableProcess(self._settings, self.workspace)
        process.wait_until_started()
        return process

    def close(self) -> None:
        self._spare.end()
        shutil.rmtree(self.workspace, ignore_errors=True)


class PortableProcess:
    def __init__(self, settings: Settings, workspace: Path) -> None:
        self._workspace = workspace
        self._popen = start_interpreter(
            "autograder.sandbox.unconfined", settings, workspace, subprocess.PIPE, subprocess.PIPE
        )
        self._python = psutil.Process(self._popen.pid)
        self.requests = cast(IO[bytes], self._popen.stdin)
        self.replies = cast(IO[bytes], self._popen.stdout)

    def wait_until_started(self) -> None:
        try:
            pid, scratch = self.replies.readline().decode().split()
        except ValueError:
            self.end()
            raise failure(self._workspace) from None
        # In a Windows virtual environment, python.exe only starts the real interpreter.
        self._python = psutil.Process(int(pid))
        self.scratch = self._workspace / scratch

    def usage(self) -> Usage:
        python = self._python
        try:
            with python.oneshot():
                # Only Linux tells waiting for a processor from sleeping.
                queued = psutil.LINUX and python.status() in ("running", "disk-sleep")
                return Usage(
                    cpu_seconds=sum(python.cpu_times()[:2]),
                    asleep=not queued,
                    memory_mb=python.memory_info().rss / 2**20,
                    mapped_mb=python.memory_info().vms / 2**20,
                    threads=python.num_threads(),
                )
        except psutil.Error as error:
            raise ProcessLookupError from error

    def has_ended(self) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(1)
        return self._popen.returncode is not None

    def kill(self) -> None:
        with suppress(psutil.Error, OSError):
            if sys.platform == "win32":
                for process in [*self._python.children(recursive=True), self._python]:
                    process.kill()
            else:
                os.killpg(self._popen.pid, signal.SIGKILL)

    def end(self) -> int:
        self.kill()
        with suppress(OSError):
            self.requests.close()
        self.replies.close()
        code = self._popen.wait()
        if hasattr(self, "scratch"):
            shutil.rmtree(self.scratch, ignore_errors=True)
        return code
