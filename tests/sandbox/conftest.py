import textwrap
from contextlib import ExitStack, contextmanager

import pytest

from autograder.course.limits import Limits
from autograder.sandbox import Sandbox
from autograder.sandbox.kinds import offered
from rlcheck.calls import Call
from rlcheck.reading.program import Program, Source


class Bench:
    """A sandbox, and short ways to run text in it."""

    def __init__(self, sandbox):
        self.sandbox = sandbox

    @contextmanager
    def runner(self, text, exercises=("f", "g"), helpers=None, data=None, **limits):
        program = Program((Source("work.py", textwrap.dedent(text)),), helpers or {}, data or {})
        with self.sandbox.runner(program, exercises, Limits(**limits)) as runner:
            yield runner

    @staticmethod
    def call(runner, name, fresh=False, **arguments):
        runner.begin(name, fresh)
        [reply] = runner.run([Call(name, arguments)])
        return reply

    def value(self, text, helpers=None, data=None, **arguments):
        with self.runner(text, helpers=helpers) as runner:
            reply = self.call(runner, "f", **arguments)
        assert reply.error is None
        return reply.value


@pytest.fixture(scope="session")
def bench_of():
    benches = {}
    with ExitStack() as stack:

        def bench_of(kind):
            if kind not in (*offered(), "none"):
                pytest.skip(f"this machine does not offer {kind} confinement")
            if kind not in benches:
                benches[kind] = Bench(stack.enter_context(Sandbox(kind)))
            return benches[kind]

        yield bench_of


@pytest.fixture(params=["landlock", "user"])
def confined(request, bench_of):
    return bench_of(request.param)


@pytest.fixture(params=["landlock", "user", "none"])
def each_kind(request, bench_of):
    return bench_of(request.param)


@pytest.fixture
def best(bench_of):
    """For what does not depend on the kind of confinement."""
    return bench_of((*offered(), "none")[0])
