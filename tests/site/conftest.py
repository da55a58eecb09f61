"""A small synthetic class on Canvas, and two ways to reach its staff site."""

import html
import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from autograder.classroom.folder import ClassFolder
from autograder.classroom.run import Inputs, grade_class
from autograder.course.course import open_course
from autograder.course.kit import CONTENT
from autograder.site import jobs
from autograder.site.app import make_app
from autograder.site.classes import Classes
from autograder.site.guard import Gate
from autograder.site.views.common import Site
from autograder.writing import zipped

expect.set_options(timeout=90_000)  # for a busy machine
NAME, QUESTION = "04-n-step", "bias_and_variance_by_n"
SOLUTION = (CONTENT / "solutions" / NAME / "n_step.py").read_text(encoding="utf-8")
NO_ROOT = """
def rms_error(V, true_values, terminal):
    errors = (np.asarray(V) - np.asarray(true_values))[~np.asarray(terminal)]
    return float(np.mean(errors**2))
"""
WRONG_LETTER = '\ndef which_n_wins():\n    return "A"\n'
MARKUP = "<img src=x onerror=alert(1)><script>document.title='ran'</script>"
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,n-step TD prediction (77)
    Points Possible,,,,,24
"Álvarez, Ana",11,001,ana@u.edu,A,
"Berg, Søren",12,002,bo@u.edu,A,
"Chen, Cy",13,003,cy@u.edu,A,
"Diaz, Di",14,004,di@u.edu,A,
"Eze, Ed",15,005,ed@u.edu,A,
"Fox, Flo",16,006,flo@u.edu,A,
"""


class Work:
    """20 points come from the tests, of which rms_error has 3, and 4 from the written answer."""

    name, question, markup, no_root = NAME, QUESTION, MARKUP, NO_ROOT

    ana, bo, cy, di, ed = "alvarezana_11", "bergsoren_12", "chency_13", "diazdi_14", "ed@u.edu"

    @staticmethod
    def script(answer, code=""):
        return f"{SOLUTION}\n{code}\ndef {QUESTION}():\n    return {answer!r}\n".encode()

    @classmethod
    def set_up(cls, root):
        """Ed has handed in nothing, and Flo's file has a name that fits nobody."""
        for part in ("assignments", "solutions"):
            shutil.copytree(CONTENT / part / NAME, root / part / NAME)
        settings = root / "assignments" / NAME / "assignment.toml"
        text = settings.read_text(encoding="utf-8")
        settings.write_text(text.replace('"written"', '"written"\npoints = 4'), encoding="utf-8")
        handout = settings.with_name("README.md")  # it asks for no figures, which are slow to draw
        text = handout.read_text(encoding="utf-8")
        handout.write_text(re.sub("<!-- experiment.*", "", text), encoding="utf-8")
        (root / "course.toml").write_text('title = "A test course"\n')
        (root / ".rlcourse").mkdir()
        (root / ".rlcourse/seed").write_text("the-seed-of-the-test-course\n")
        files = {
            "alvarezana_11_501_n_step.py": cls.script("Ana's answer."),
            "bergsoren_12_502_n_step.py": cls.script("Bo's answer.", NO_ROOT),
            "chency_13_503_n_step.py": cls.script("Cy's answer.", NO_ROOT + WRONG_LETTER),
            "diazdi_14_504_n_step.py": cls.script(f"Di's answer. {MARKUP}", f"# {MARKUP}"),
            "emailed.py": cls.script("Flo's answer."),
        }
        (root / "submissions.zip").write_bytes(zipped(files))
        (root / "canvas.csv").write_text(GRADEBOOK, encoding="utf-8")
        return root


@pytest.fixture(scope="session")
def work():
    return Work


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    root = Work.set_up(tmp_path_factory.mktemp("site"))
    with ClassFolder(open_course(root), root / "graded" / NAME, NAME) as folder:
        grade_class(folder, Inputs(root / "submissions.zip", gradebook=root / "canvas.csv"))
    return root


@pytest.fixture
def root(graded_once, tmp_path):
    return Path(shutil.copytree(graded_once, tmp_path / "course"))


@pytest.fixture
def folder(root):
    """As the command line sees the class."""
    with ClassFolder(open_course(root), root / "graded" / NAME) as opened:
        yield opened


class Visitor:
    """A browser without scripts. Addresses are relative to the assignment's."""

    def __init__(self, app, guard, name):
        self.client, self.top, self.hidden = app.test_client(), guard.prefix, {}
        self.base = f"{self.top}/assignments/{NAME}/"
        self.client.get(f"{self.top}/?secret={guard.secret}")
        self.get("")
        self.client.post(f"{self.top}/name", data=self.hidden | {"name": name})

    def get(self, address, status=200):
        response = self.client.get(self.base + address, follow_redirects=True)
        return self._read(response, status)

    def post(self, address, status=200, **fields):
        if "students" in fields:
            fields["students"] = json.dumps(fields["students"])
        data = self.hidden | fields
        return self._read(
            self.client.post(self.base + address, data=data, follow_redirects=True), status
        )

    def _read(self, response, status):
        assert response.status_code == status, response.text[-1500:]
        self.source, self.address = response.text, response.request.path
        if status == 200:
            found = re.findall(r'name="(token|back|seen)" value="([^"]*)"', response.text)
            self.hidden |= {name: html.unescape(value) for name, value in found}
        shown = re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", response.text)
        return " ".join(html.unescape(shown).split())


@pytest.fixture
def site(root, monkeypatch):
    """In this process. Its `visitor(name)` has opened the link."""
    monkeypatch.setattr(jobs.Jobs, "write_soon", lambda self, name: None)
    classes, guard = Classes(open_course(root)), Gate("a" * 32, ["staff.example.edu"])
    running = jobs.Jobs(classes, "auto")
    app = make_app(Site(classes, running), guard)
    app.testing, app.guard = True, guard
    app.visitor = lambda name="Sam": Visitor(app, guard, name)
    yield app
    running.close()
    classes.close()


class Served:
    """`rlcourse serve`, in a process of its own."""

    def __init__(self):
        self.process, self.port = None, "0"

    def start(self, root, *options):
        command = [Path(sys.executable).with_name("rlcourse"), "serve", "--no-browser"]
        words = [*command, "--port", self.port, *options]
        self.process = subprocess.Popen(words, cwd=root, stdout=subprocess.PIPE, text=True)
        self.link, self.port = re.search(
            r"http://127.0.0.1:(\d+)\S+", self.process.stdout.readline()
        ).group(0, 1)
        self.base = f"{self.link.partition('?')[0]}assignments/{NAME}/"

    def stop(self, how=signal.SIGTERM):
        with self.process:
            self.process.send_signal(how)
        return self.process.returncode


@pytest.fixture
def served():
    server = Served()
    yield server
    if server.process:
        server.stop()
