"""Sandboxes in other processes and threads, and what they leave behind."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from autograder.sandbox import Sandbox
from autograder.sandbox.kinds import offered
from autograder.sandbox.process import KIT
from rlcheck.errors import StaffFault

GRADER = """
import os, sys
from autograder.course.limits import Limits
from autograder.sandbox import Sandbox
from rlcheck.calls import Call
from rlcheck.reading.program import Program, Source

kind, text = sys.argv[1:]
with Sandbox(kind) as sandbox:
    with sandbox.runner(Program((Source("work.py", text),)), "fg", Limits()) as runner:
        for name in "fg":
            [reply] = runner.run([Call(name, {})])
            print(sandbox.kind, reply.value, reply.error and reply.error.kinds[0], flush=True)
"""


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_nothing_outlives_a_killed_grader(each_kind, tmp_path):
    kind = each_kind.sandbox.kind
    command = [sys.executable, "-c", GRADER, kind, "def f(): pass\ndef g():\n while True: pass"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as grader:
        grader.stdout.readline()
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    deadline = time.monotonic() + 30
    while any(map(is_running, family)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert len(family) == 2
    assert not any(map(is_running, family))
    assert kind == "none" or not list(tmp_path.iterdir())


def test_closing_leaves_nothing(each_kind, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    us = psutil.Process()
    before = set(us.children()), us.num_fds()
    with Sandbox(each_kind.sandbox.kind) as sandbox:
        assert type(each_kind)(sandbox).value("def f(): return open('a', 'w').write('b')") == 1
    assert (set(us.children()), us.num_fds()) == before
    assert not list(tmp_path.iterdir())


def test_threads_may_share_a_sandbox(confined):
    def grade(number):
        return confined.value(f"def f(): return {number}")

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(grade, range(10))) == list(range(10))


def test_a_lost_server_is_a_staff_fault_and_is_replaced(confined):
    text = "import os\ndef f(): return os.getppid()"
    with pytest.raises(StaffFault), confined.runner(text) as runner:
        psutil.Process(confined.call(runner, "f").value).kill()
        confined.call(runner, "f", fresh=True)
    assert confined.value("def f(): return 1") == 1


@pytest.mark.skipif("landlock" not in offered(), reason="an ordinary user needs Landlock")
def test_the_default_kind_confines_an_ordinary_user():
    text = (
        "def f(): import os, statistics; return os.getuid() > 0\n"
        f"def g(): open({str(KIT / 'autograder/errors.py')!r})"
    )
    command = [sys.executable, "-c", GRADER, "auto", text]
    if os.getuid() == 0:
        # Python may live in root's home, so this user may read anything that Landlock lets it.
        reading = "+dac_read_search"
        user = ["--reuid=65534", "--regid=65534", "--clear-groups"]
        command = ["setpriv", *user, f"--inh-caps={reading}", f"--ambient-caps={reading}", *command]
        if not Path("/usr/bin/setpriv").exists() or subprocess.call([*command[:6], "true"]):
            pytest.skip("root cannot become such a user here")
    lines = subprocess.check_output(command, text=True).splitlines()
    assert lines == ["landlock True None", "landlock None PermissionError"]
