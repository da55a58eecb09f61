"""What confined code can and cannot reach."""

import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import click
import pytest

from autograder.errors import InputError
from autograder.sandbox import Sandbox, kinds
from autograder.sandbox.process import KIT
from rlcheck.errors import StaffFault

ATTEMPT = """
    import ctypes, fcntl, os, resource, signal, socket, subprocess
    def f(code, target):
        try:
            exec(code)
        except OSError:
            return "refused"
        return "done"
"""


@pytest.mark.parametrize(
    "code",
    [
        "open(target).read()",
        "open(target, 'a')",
        "open(target + '.new', 'w')",
        "os.open(target, os.O_RDONLY | os.O_TRUNC)",
        "os.open(target, os.O_ACCMODE | os.O_TRUNC)",
        "os.truncate(target, 0)",
        "os.remove(target)",
        "os.rename(target, 'mine')",
        "os.link(target, 'mine')",
        "os.symlink(target, 'mine'); open('mine').read()",
        "os.chmod(target, 0)",
        "os.utime(target)",
        "os.listdir(os.path.dirname(target))",
    ],
)
def test_a_file_that_anyone_may_change_is_out_of_reach(confined, code):
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "test_hidden.py")
        target.write_text("answer")
        target.chmod(0o666)
        target.parent.chmod(0o777)
        assert confined.value(ATTEMPT, code=code, target=str(target)) == "refused"
        assert [path.read_text() for path in target.parent.iterdir()] == ["answer"]


def test_the_kit_shows_only_what_students_receive(confined):
    staff = [
        "rlenv/reference",
        "autograder/sandbox",
        "assignments",
        "solutions",
        "rlcourse_content",
    ]
    paths = [path for folder in staff for path in [KIT / folder, *(KIT / folder).rglob("*")]]
    paths += [KIT, KIT / "rlenv", Path(click.__file__), Path(sysconfig.get_path("purelib"))]
    text = """
        import os
        def f(paths):
            import rlenv.experiments
            return [path for path in paths if opens(path)]
        def opens(path):
            try:
                return os.listdir(path) if os.path.isdir(path) else open(path)
            except OSError:
                return False
    """
    allowed = str(KIT / "rlenv/experiments.py")
    opened = confined.value(text, paths=[allowed, *map(str, paths)])
    # A jail has folders of the same names, holding only what was copied in.
    assert [path for path in opened if Path(path).is_file() or "reference" in path] == [allowed]
    assert confined.sandbox.kind == "user" or opened == [allowed]


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(target, signal.SIGTERM)",
        "open(f'/proc/{target}/environ').read()",
        "open(f'/proc/{target}/mem', 'rb')",
        "os.pidfd_open(target)",
        "os.setpriority(os.PRIO_PROCESS, target, 19)",
        "resource.prlimit(target, resource.RLIMIT_CPU, (0, 0))",
        "fcntl.fcntl(1, fcntl.F_SETOWN, target)",
    ],
)
def test_another_process_is_out_of_reach(confined, code):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert confined.value(ATTEMPT, code=code, target=bystander.pid) == "refused"
        assert bystander.poll() is None


@pytest.mark.parametrize(
    "code",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run(['/bin/true'])",
        "os.execv('/bin/true', ['true'])",
        "resource.prlimit(0, resource.RLIMIT_NOFILE, (8, 8))",
        "open('/proc/self/status')",
        "open('big', 'wb').write(bytes(5 * 2**20))",
        "socket.socket(socket.AF_UNIX)",
    ],
)
def test_it_cannot_outgrow_its_process(confined, code):
    assert confined.value(ATTEMPT, code=code, target=None) == "refused"


def test_it_cannot_connect(confined):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = "socket.socket().connect(target)"
        assert confined.value(ATTEMPT, code=code, target=listener.getsockname()) == "refused"


def test_it_holds_no_open_file_of_ours(confined):
    text = """
        import os, stat
        def f():
            modes = [os.fstat(n).st_mode for n in range(32) if is_open(n)]
            return sorted(stat.filemode(mode)[0] for mode in modes)
        def is_open(n):
            try: return os.fstat(n)
            except OSError: return False
    """
    assert confined.value(text) == [*"cccc", *"ss"]  # /dev/null; its lines to grader and server


def test_concurrent_submissions_cannot_reach_each_other(confined):
    text = "import os\ndef f(): open('mine', 'w').close(); return os.path.abspath('mine')"
    with confined.runner(text) as runner:
        path = confined.call(runner, "f").value
        assert confined.value(ATTEMPT, code="open(target)", target=path) == "refused"


def test_ordinary_code_works(confined):
    text = """
        def f():
            import decimal, os, statistics, tempfile, numpy.testing
            from concurrent.futures import ThreadPoolExecutor
            from importlib.metadata import version
            import matplotlib.pyplot as plt
            plt.plot([1, 2])
            plt.savefig("plot.png")
            plt.show()
            with tempfile.TemporaryFile() as file, open(os.devnull, "w") as null:
                print(file.write(b"x"), file=null)
            square = numpy.linalg.inv(numpy.eye(200)) @ numpy.eye(200)
            return (
                list(ThreadPoolExecutor(2).map(statistics.mean, [[1, 3]])), square.trace(),
                version("numpy") == numpy.__version__, os.path.getsize("plot.png") > 0,
            )
    """
    assert confined.value(text) == [[2], 200, True, True]


def test_permitted_libraries_import_and_the_environment_is_clean(confined, monkeypatch):
    monkeypatch.setenv("UPLOAD_TOKEN", "secret")
    text = "import os\ndef f(): import yaml; return yaml.safe_load('1'), os.getenv('UPLOAD_TOKEN')"
    with Sandbox(confined.sandbox.kind, ["PyYAML", "rlcourse"], [KIT]) as sandbox:
        bench = type(confined)(sandbox)
        assert bench.value(text) == [1, None]
        assert bench.value(ATTEMPT, code="open(target)", target=click.__file__) == "refused"
    with confined.runner(text) as runner:
        assert confined.call(runner, "f").error.kinds[0] == "ModuleNotFoundError"


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"secrets": [os.devnull]}, "can be read from inside"),
        ({"secrets": [KIT / "rlcheck/results"]}, "must stay secret"),
        ({"libraries": ["no-such-library"]}, "not installed"),
    ],
)
def test_a_sandbox_that_cannot_keep_its_promise_is_a_staff_fault(confined, options, says):
    with (
        Sandbox(confined.sandbox.kind, **options) as sandbox,
        pytest.raises(StaffFault, match=says),
    ):
        type(confined)(sandbox).value("def f(): pass")


def test_without_confinement_grading_is_refused(monkeypatch):
    monkeypatch.setattr(kinds, "offered", tuple)
    with pytest.raises(InputError, match=r"Gradescope.*--no-sandbox"):
        Sandbox()
    assert not kinds.can_confine()
    assert Sandbox("none").kind == "none"


def test_importing_the_sandbox_is_light_and_portable():
    unwanted = ["numpy", "psutil", "landlock", "pyseccomp", "resource", "msgspec"]
    code = f"import sys, autograder.sandbox; print([m for m in {unwanted} if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
