"""Confinement by Landlock, which any user can apply to their own process."""

import ctypes
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.sandbox import permitted
from autograder.sandbox.forked import SCRATCH


class Landlock:
    def __init__(self, workspace: Path, modules: dict[str, Path], secrets: list[Path]) -> None:
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)  # the package takes any earlier error for its own
        self._scratch = workspace / SCRATCH
        self._rules = rules = Ruleset()
        read_file, read_folder = FSAccess.READ_FILE, FSAccess.READ_FILE | FSAccess.READ_DIR
        for path in {*modules.values(), *_shared_libraries(secrets), Path("/etc/ld.so.cache")}:
            if path.exists():
                rules.allow(path, rules=read_folder if path.is_dir() else read_file)
        write_file = FSAccess.all_file() & ~FSAccess.EXECUTE
        rules.allow(os.devnull, rules=write_file)
        manage_files = FSAccess.READ_DIR | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
        rules.allow(self._scratch, rules=write_file | manage_files)

    def enter(self) -> None:
        os.chdir(self._scratch)
        ctypes.set_errno(0)
        self._rules.apply()
        os.close(self._rules._fd)  # with it, one child could add rules for the next


def _shared_libraries(secrets: list[Path]) -> Iterator[Path]:
    """Where a module that is imported late may find the C libraries that it links to."""
    maps = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    loaded = {line.split(maxsplit=5)[-1] for line in maps if "/lib" in line and ".so" in line}
    folders = {Path(file).parent for file in loaded if file.rpartition("/")[2].startswith("lib")}
    private = [*secrets, *map(Path, sys.path)]
    for folder in folders | {Path(sys.base_prefix, "lib")}:
        of_system = str(folder).startswith(("/lib", "/usr/lib"))
        if of_system and not any(permitted.holds(folder, path) for path in private):
            yield folder
        else:
            yield from (path for path in folder.glob("lib*.so*") if path.is_file())
