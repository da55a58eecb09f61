"""The fork server: a warm interpreter that never sees an answer, a submission or a reply.

It keeps one confined child ready, and hands the grader a direct line to it. Linux only.
"""

import gc
import os
import select
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from autograder.sandbox import permitted, syscalls, worker
from autograder.sandbox.forked import SCRATCH
from autograder.sandbox.jail import Jail
from autograder.sandbox.landlocked import Landlock
from autograder.sandbox.process import KIT, Settings


def main(settings: Settings) -> None:
    grader, workspace = os.getppid(), Path.cwd()
    server = ForkServer(settings, workspace)
    gc.freeze()  # or each child's collector would touch, and so copy, every page
    with suppress(ConnectionError):
        while True:
            server.run_child(grader)
    shutil.rmtree(workspace, ignore_errors=True)  # the grader died before it could


class ForkServer:
    def __init__(self, settings: Settings, workspace: Path) -> None:
        # A copy, so that the grader sees no end of file before a failure has been logged.
        self._control = socket.socket(fileno=os.dup(0))
        self._null = os.open(os.devnull, os.O_RDWR)
        self._filter = syscalls.Filter()
        (workspace / SCRATCH).mkdir(parents=True)
        staff_files = [KIT / "autograder/__init__.py", KIT / "rlenv/reference", workspace / "log"]
        self._secrets = [*map(Path, settings.secrets), *staff_files, Path("/proc/self/environ")]
        modules = permitted.find(settings.libraries)
        permitted.refuse_overlap(modules.values(), self._secrets)
        kind = Jail if settings.kind == "user" else Landlock
        self._walls = kind(workspace, modules, self._secrets)
        self._finder = permitted.Finder(modules)
        worker.prepare(self._finder)

    def run_child(self, grader: int) -> None:
        for_grader, channel = socket.socketpair()
        orders, for_child = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        server = os.getpid()
        pid = os.fork()
        if pid == 0:
            for end in self._control, for_grader, orders:
                end.close()
            self._be_child(server, channel.detach(), for_child.detach())
        try:
            with for_grader, channel, for_child:
                socket.send_fds(self._control, [b"%d" % pid], [for_grader.fileno()])
            self._attend(orders, grader)
        finally:
            os.kill(pid, signal.SIGKILL)
            _, status = os.waitpid(pid, 0)
            orders.close()
        self._control.send(b"%d" % os.waitstatus_to_exitcode(status))

    def _attend(self, orders: socket.socket, grader: int) -> None:
        """Provide the libraries that the child orders, until the grader has finished with it."""
        orders.setblocking(False)
        watched = [self._control, orders]
        # A fork of the grader may hold the socket open after the grader's death.
        while os.getppid() == grader:
            ready, _, _ = select.select(watched, [], [], 0.5)
            if self._control in ready:
                if self._control.recv(32):
                    return
                break
            if ready and not self._provide(orders):
                watched.remove(orders)
        raise ConnectionAbortedError

    def _provide(self, orders: socket.socket) -> bool:
        try:
            name = orders.recv(100)
            if name and isinstance(self._walls, Jail):
                self._walls.provide(name.decode(errors="replace"))
            orders.send(b".")
        except (ConnectionError, BlockingIOError):
            return False
        return bool(name)

    def _be_child(self, server: int, channel: int, orders: int) -> NoReturn:
        try:
            self._walls.enter()
            syscalls.die_with_parent()  # after any change of user, which would undo it
            if os.getppid() == server:
                if isinstance(self._walls, Jail):
                    self._finder.order = partial(_order, orders)
                gc.enable()
                requests, replies = os.fdopen(channel, "rb"), os.fdopen(channel, "wb")
                worker.serve(partial(worker.read_request, requests), replies, self._seal)
        except SystemExit as refusal:
            print(refusal, file=sys.stderr)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _seal(self) -> None:
        self._filter.load()
        prove_confinement(self._secrets)
        worker.silence(self._null)  # this also closes the log, and the control socket's original


def _order(orders: int, name: str) -> None:
    os.write(orders, name.encode())
    os.read(orders, 1)


def prove_confinement(secrets: Iterable[Path]) -> None:
    for secret in secrets:
        with suppress(OSError):
            os.open(secret, os.O_RDONLY | os.O_NONBLOCK)
            sys.exit(f"The confinement does not hold: {secret} can be read from inside.")
    with suppress(OSError), socket.socket():
        sys.exit("The confinement does not hold: a socket can be opened from inside.")
