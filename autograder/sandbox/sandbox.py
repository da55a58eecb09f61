"""The grader's way in."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from autograder.sandbox.kinds import Confinement, choose
from autograder.sandbox.process import Launcher, Settings
from autograder.sandbox.runner import ConfinedRunner

if TYPE_CHECKING:
    from autograder.course.limits import Limits
    from rlcheck.reading.program import Program


class Sandbox:
    """Entering starts a warm interpreter without waiting for it. Threads may share a Sandbox.

    `libraries` are distributions that code may import besides those of a release. `secrets` are
    paths that each process must fail to read before it is given a student's code.
    """

    def __init__(
        self,
        confinement: Confinement = "auto",
        libraries: Iterable[str] = (),
        secrets: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self.kind = choose(confinement)
        self._settings = Settings(self.kind, list(libraries), list(map(os.path.realpath, secrets)))
        self._idle: list[Launcher] = []

    def __enter__(self) -> Sandbox:
        self._idle.append(self._new_launcher())
        return self

    def __exit__(self, *exception: object) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def runner(
        self,
        program: Program,
        exercises: Collection[str],
        limits: Limits,
        supplies: Mapping[str, bytes] = {},
    ) -> Iterator[ConfinedRunner]:
        """Run one submission. `exercises` are the names of the functions that may be called.

        `supplies` are the assignment's own files, which each process finds in its folder.
        """
        try:
            launcher = self._idle.pop()
        except IndexError:  # a launcher serves one submission at a time
            launcher = self._new_launcher()
        try:
            with closing(ConfinedRunner(launcher, program, exercises, limits, supplies)) as runner:
                yield runner
        except BaseException:
            launcher.close()  # it may be broken, or interrupted in mid-sentence
            raise
        self._idle.append(launcher)

    def _new_launcher(self) -> Launcher:
        if self.kind == "none":
            from autograder.sandbox.portable import PortableLauncher

            return PortableLauncher(self._settings)
        from autograder.sandbox.forked import ForkLauncher

        return ForkLauncher(self._settings)
