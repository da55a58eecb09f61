"""Which kinds of confinement this machine offers."""

import ctypes
import sys
from functools import cache
from pathlib import Path
from typing import Literal

from autograder.errors import InputError

Kind = Literal["landlock", "user", "none"]
Confinement = Literal["auto", "landlock", "user", "none"]

# CHOWN, DAC_OVERRIDE, KILL, SETGID, SETUID and SYS_CHROOT. Docker grants them by default.
_JAILER_CAPABILITIES = sum(1 << bit for bit in (0, 1, 5, 6, 7, 18))


def can_confine() -> bool:
    return bool(offered())


def choose(confinement: Confinement) -> Kind:
    if confinement == "none":
        return "none"
    for kind in offered():
        if confinement in ("auto", kind):
            return kind
    how = "" if confinement == "auto" else f" with '{confinement}'"
    raise InputError(
        f"This machine cannot confine students' code{how}. Grade on Gradescope, on Linux 5.13 or "
        "later with Landlock on, or as root in a Linux container such as Docker's; each needs "
        "libseccomp. To run code that you trust with all of your own rights, pass --no-sandbox."
    )


@cache
def offered() -> tuple[Kind, ...]:
    """The best first."""
    if sys.platform != "linux":
        return ()
    try:
        ctypes.CDLL("libseccomp.so.2")
        lines = Path("/proc/self/status").read_text(errors="replace").splitlines()
    except OSError:
        return ()
    capabilities = next(int(line.split()[1], 16) for line in lines if line.startswith("CapEff:"))
    kinds: list[Kind] = ["landlock"] if _has_landlock() else []
    if capabilities & _JAILER_CAPABILITIES == _JAILER_CAPABILITIES:
        kinds.append("user")
    return tuple(kinds)


def _has_landlock() -> bool:
    import landlock

    ctypes.set_errno(0)  # the package takes any earlier error for its own
    try:
        return bool(landlock.landlock_abi_version() > 0)
    except (OSError, ValueError):  # ValueError: it could not parse the kernel's version
        return False
