"""The system calls that a student's code may make. Every other one fails with EPERM."""

import ctypes
import errno
import fcntl
import os
import signal
import struct
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import Arg

# None of these makes a process, socket, link or folder, or acts on another process.
_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir unlink unlinkat rename renameat renameat2
    brk mmap mremap munmap mprotect
    futex set_robust_list rseq sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    clock_gettime clock_getres gettimeofday time times getrusage
    nanosleep clock_nanosleep select pselect6 poll ppoll
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrandom uname
"""
_CLONE_THREAD = 0x10000
_MADV_HWPOISON = 100
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int] + [ctypes.c_ulong] * 4


class Filter:
    """Compiled once, since compiling takes longer than grading does."""

    def __init__(self) -> None:
        with tempfile.TemporaryFile(dir=".") as file:
            _rules().export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        sock_fprog = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._program = ctypes.create_string_buffer(sock_fprog)

    def load(self) -> None:
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._program))


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _prctl(option: int, first: int, second: int = 0) -> None:
    if _libc.prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def _rules() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Arg, action: int = seccomp.ALLOW) -> None:
        number = seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)
        if number >= 0:  # otherwise this processor, or this libseccomp, has no such call
            rules.add_rule(action, number, *conditions)

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in ("open", 1), ("openat", 2):
        # Before Linux 6.2, Landlock lets a file be emptied by an open that does not write.
        allow(name, Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in os.O_WRONLY, os.O_RDWR:
            allow(name, Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # Not F_SETOWN, which directs signals at another process.
    for command in fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL:
        allow("fcntl", Arg(1, seccomp.EQ, command))
    for command in termios.FIOCLEX, termios.FIONCLEX:
        allow("ioctl", Arg(1, seccomp.EQ, command))
    allow("madvise", Arg(2, seccomp.LT, _MADV_HWPOISON))
    allow("prlimit64", Arg(0, seccomp.EQ, 0), Arg(2, seccomp.EQ, 0))  # to read its own limits
    allow("clone", Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot see clone3's flags. This answer makes the C library use clone.
    allow("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    return rules
