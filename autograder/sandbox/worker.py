"""The process that runs a student's code. The grader trusts nothing that it says after READY."""

import os
import pickle
import random
import signal
import site
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy.random.bit_generator

import rlcheck.diagnosis.recording  # noqa: F401
import rlenv  # noqa: F401 (loaded once, for every submission)
from autograder.sandbox import wire
from autograder.sandbox.loans import lend
from autograder.sandbox.permitted import Finder
from rlcheck.running.execute import Console, execute
from rlcheck.running.loader import load
from rlcheck.running.reach import exercises_called
from rlcheck.running.state import keeps_state
from rlcheck.running.timer import Timer

if sys.platform == "linux":
    import resource

LARGEST_FILE = 4 * 2**20
MOST_OPEN_FILES = 32
FUSE_MARGIN = 0.04  # CPU seconds, in which an interruption can still say where the code was


def prepare(finder: Finder) -> None:
    """Leave this interpreter as every submission should find it."""
    if "rlenv.reference" in sys.modules:
        sys.exit("The students' part of rlenv or rlcheck imports rlenv.reference.")
    finder.install()
    for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
        del sys.modules[name]
    sys.dont_write_bytecode = True
    site.setquit()
    _repeat_entropy()


def _repeat_entropy() -> None:
    """Give generators that ask for a fresh seed the same series of seeds on every regrade."""
    entropy = random.Random("entropy")
    seed = random.Random.seed

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy.getrandbits(128) if a is None else a, version)

    replacements = [
        (random.Random, "seed", seed_from_entropy),
        (random, "seed", seed_from_entropy.__get__(vars(random)["_inst"])),
        (random, "_urandom", entropy.randbytes),  # behind SystemRandom and secrets
        (os, "urandom", entropy.randbytes),
        (numpy.random.bit_generator, "randbits", entropy.getrandbits),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def silence(null: int) -> None:
    for descriptor in 0, 1, 2:
        os.dup2(null, descriptor)


def read_request(requests: IO[bytes]) -> Any:
    return pickle.load(requests)


def serve(
    next_request: Callable[[], Any], replies: IO[bytes], seal: Callable[[], None]
) -> NoReturn:
    """Load the program of the first request, then answer each batch of calls."""
    job = wire.FirstRequest(*next_request())
    scratch = str(Path.cwd())
    sys.path.append(scratch)
    os.environ.update(
        dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"], scratch),
    )
    if sys.platform == "linux":
        _set_limits(job)
    seal()

    def say(message: object) -> None:
        replies.write(wire.frame(message))
        replies.flush()

    say(wire.READY)
    try:
        console = Console(job.output_characters)
        namespace, outline = load(job.program, job.exercises, console, job.left_out, say)
        calls = exercises_called(namespace, job.exercises)
        say([outline.places, outline.notes, calls, keeps_state(namespace)])
        if loan := next_request():
            lend(namespace, job.exercises, *loan)
        timer = Timer(job.cpu_seconds, _set_fuse)
        while True:
            for reply in execute(namespace, next_request(), console, timer):
                replies.write(wire.encode_reply(reply))
                replies.flush()  # so that the grader knows which call it was, if the next is fatal
                if wire.ran_out_of_memory(reply):
                    break
    except MemoryError:
        os._exit(wire.OUT_OF_MEMORY)
    finally:
        os._exit(wire.BROKEN)


def _set_fuse(seconds: float | None) -> None:
    """Its signal ends the process: for a loop inside C, or one that swallows every exception."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, 0 if seconds is None else seconds + FUSE_MARGIN)


def _set_limits(job: wire.FirstRequest) -> None:
    for limit, most in [
        (resource.RLIMIT_AS, int((job.mapped_mb + job.memory_mb) * 2**20)),
        (resource.RLIMIT_CPU, int(job.total_seconds) + 5),  # in case the grader is suspended
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        _, ceiling = resource.getrlimit(limit)
        allowed = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(limit, (allowed, allowed))
