"""Confinement for root without Landlock: an unprivileged user in a chroot.

The jail starts empty, and a library is copied in when it is first imported. Most submissions use
only what the server has already loaded. No file outside the jail has its permissions changed.
"""

import os
import re
import shutil
import stat
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.forked import COPYING, JAIL, SCRATCH

NOBODY = 65534


class Jail:
    def __init__(self, workspace: Path, modules: dict[str, Path], secrets: list[Path]) -> None:
        self._root, self._scratch = workspace / JAIL, workspace / SCRATCH
        self._copying = workspace / COPYING
        self._missing = dict(modules)
        os.umask(0o022)
        self._root.chmod(0o711)
        self._scratch.chmod(0o700)
        os.chown(self._scratch, NOBODY, NOBODY)
        # Python and its libraries may lie within a secret folder, such as the course's.
        self._unlisted = {self._inside(secret) for secret in secrets}
        (self._root / "dev").mkdir()
        with suppress(PermissionError):  # some containers allow no devices
            os.mknod(self._root / "dev/null", stat.S_IFCHR, os.makedev(1, 3))
            (self._root / "dev/null").chmod(0o666)

    def enter(self) -> None:
        os.chdir(self._scratch)
        os.chroot(self._root)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)

    def provide(self, name: str) -> None:
        """Copy in a permitted module. The name comes from the student's process."""
        if path := self._missing.pop(name, None):
            self._copying.touch()
            files = list(_files(path))
            for file in files + _linked_libraries(files):
                self._copy(file)
            self._copying.unlink()

    def _inside(self, path: Path) -> Path:
        return self._root / os.path.normpath(path).lstrip("/")

    def _copy(self, file: Path) -> None:
        copy = self._inside(file)
        if file.is_file() and not copy.exists():
            self._make_folder(copy.parent)
            shutil.copyfile(file, copy)
            times = file.stat()
            os.utime(copy, ns=(times.st_atime_ns, times.st_mtime_ns))  # keeps bytecode valid

    def _make_folder(self, folder: Path) -> None:
        if not folder.exists():
            self._make_folder(folder.parent)
            folder.mkdir(0o711 if folder in self._unlisted else 0o755)


def _files(module: Path) -> Iterator[Path]:
    if module.is_file():
        yield module
        yield from module.parent.glob(f"__pycache__/{module.stem}.*.pyc")
    for folder, _, names in os.walk(module):
        is_test = "tests" in Path(folder).relative_to(module).parts
        yield from (Path(folder, n) for n in names if not (is_test and n.startswith("test_")))


def _linked_libraries(files: list[Path]) -> list[Path]:
    extensions = [file for file in files if file.suffix == ".so"]
    if not extensions:
        return []
    listing = subprocess.run(["ldd", *extensions], capture_output=True, text=True).stdout
    return [*map(Path, set(re.findall(r"=> (/.*) \(0x", listing))), Path("/etc/ld.so.cache")]
