"""The grader's end of the fork server. Linux only."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from autograder.sandbox.process import Settings, Usage, failure, start_interpreter

# Within the server's workspace:
JAIL = "jail"
SCRATCH = "jail/rlcourse-scratch"
COPYING = "copying"  # exists while a child waits for a library to be copied into its jail

_EXITING = 0x4  # the kernel's PF_EXITING, which is set before a process's files are closed


class ForkLauncher:
    def __init__(self, settings: Settings) -> None:
        self.workspace = Path(tempfile.mkdtemp(prefix="rlcourse-")).resolve()
        self.control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.control.settimeout(None)
        with theirs:
            self._server = start_interpreter(
                "autograder.sandbox.server",
                settings,
                self.workspace,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
            )

    def start(self) -> "ForkedProcess":
        try:
            pid, (channel,), _, _ = socket.recv_fds(self.control, 32, 1)
            return ForkedProcess(self, int(pid), channel)
        except (OSError, ValueError):
            raise failure(self.workspace) from None

    def close(self) -> None:
        self.control.close()
        self._server.kill()  # the kernel then kills its child
        self._server.wait()
        shutil.rmtree(self.workspace, ignore_errors=True)


class ForkedProcess:
    def __init__(self, launcher: ForkLauncher, pid: int, channel: int) -> None:
        self._launcher = launcher
        self._pid = pid
        self._stat = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
        os.set_inheritable(channel, False)
        self.requests: IO[bytes] = os.fdopen(channel, "wb", closefd=False)
        self.replies: IO[bytes] = os.fdopen(channel, "rb")
        self.scratch = launcher.workspace / SCRATCH
        self._copying = str(launcher.workspace / COPYING)

    def usage(self) -> Usage:
        fields = self._status()
        return Usage(
            cpu_seconds=(int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"),
            asleep=fields[0] not in (b"R", b"D") and not os.access(self._copying, os.F_OK),
            memory_mb=int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20,
            mapped_mb=int(fields[20]) / 2**20,
            threads=int(fields[17]),
        )

    def has_ended(self) -> bool:
        return bool(int(self._status()[6]) & _EXITING)

    def _status(self) -> list[bytes]:
        return os.pread(self._stat, 1024, 0).rpartition(b")")[2].split()  # see proc(5)

    def kill(self) -> None:
        # The id is not reused meanwhile: the server reaps its child only when told to.
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def end(self) -> int:
        try:
            self._launcher.control.send(b"end", socket.MSG_NOSIGNAL)
            code = int(self._launcher.control.recv(32))
        except (OSError, ValueError):
            raise failure(self._launcher.workspace) from None
        finally:
            with suppress(OSError):
                self.requests.close()
            self.replies.close()
            os.close(self._stat)
        # Done here so that not even a file's name passes through the server to its next child.
        for path in self.scratch.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        return code
