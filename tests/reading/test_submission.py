import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcheck.reading.files import File
from rlcheck.reading.submission import Wanted, gather

EXERCISES = ("greedy", "n_step_return", "n_step")
WANTED = Wanted("04-n-step", "n_step", EXERCISES, {"03-td": ("greedy", "td_update")})
HEADER = "# rlcourse 04-n-step, release 3fa9c1d2\n"


def stub(name):
    return f'def {name}():\n    """Do it."""\n    raise NotImplementedError("{name}")\n'


def done(name, value=1):
    return f"def {name}():\n    return {value}\n"


def cells(finished, value=1):
    return [HEADER, *(done(n, value) if i < finished else stub(n) for i, n in enumerate(EXERCISES))]


def script(finished=3, value=1):
    return "".join(cells(finished, value))


def pick(files):
    return gather({p: c.encode() if isinstance(c, str) else c for p, c in files.items()}, WANTED)


def order(files):
    return [copy.path for copy in pick(files).copies]


def why_not(files):
    submission = pick(files)
    assert submission.copies == []
    return " ".join(submission.notes)


@pytest.fixture
def release(ipynb):
    return {
        "README.md": "",
        "n_step.py": script(0),
        "n_step.ipynb": ipynb(*cells(0)),
        "test_public.py": "from n_step import n_step\n",
        "conftest.py": "import rlcheck\n",
        "experiment.py": "from n_step import *\ngreedy = 1\n",
        "rlenv/__init__.py": "",
        "rlenv/policies.py": done("greedy"),
        "tests/n_step.py": "OK_FORMAT = False\n",
    }


@pytest.mark.parametrize(
    ("files", "first"),
    [
        ({"n_step (2).py": script(), "n_step.py": script(0)}, "n_step (2).py"),
        ({"n_step (2).py": script(), "n_step.py": ""}, "n_step (2).py"),
        ({"n_step (2).py": script(), "n_step (10).py": script()}, "n_step (10).py"),
        ({"n_step-1.py": script(), "n_step.py": script()}, "n_step-1.py"),
        ({"n_step_v2.py": script(), "n_step_final.py": script()}, "n_step_final.py"),
        ({"old/n_step.py": script(), "mine.py": script()}, "mine.py"),
        ({"a.py": script(), "N_Step.PY": script(1)}, "N_Step.PY"),
        ({"a/n_step.py": script(), "n_step.py": script(2)}, "n_step.py"),
        ({"mine.py": script(), "plot.py": "from n_step import n_step"}, "mine.py"),
        ({"mine.py": script(), "td.py": done("greedy") + done("td_update")}, "mine.py"),
        ({"mine.py": "import parts\n" + script(), "parts.py": done("greedy")}, "mine.py"),
        ({"n_step.py": "from mine import *", "mine.py": script()}, "n_step.py"),
        ({"n_step.py": "def misnamed(): pass"}, "n_step.py"),
        ({"n_step.py": script(0) + done("td_update") + done("greedy")}, "n_step.py"),
        ({"rlenv/n_step.py": script()}, "rlenv/n_step.py"),
        ({"mine.py": script().encode("utf-16")}, "mine.py"),
    ],
)
def test_which_copy_comes_first(files, first):
    assert order(files)[0] == first


@pytest.mark.parametrize(
    ("times", "first"),
    [
        ({"n_step.py": 60, "n_step (1).py": 0}, "n_step.py"),
        ({"n_step.py": 1, "n_step (1).py": 0}, "n_step (1).py"),  # unzipped together
        ({"n_step.py": 0, "n_step_old.py": 60}, "n_step.py"),
    ],
)
def test_the_time_of_saving_outweighs_a_number_in_the_name(times, first):
    assert order({path: File.of(script().encode(), times[path]) for path in times})[0] == first


def test_only_the_students_work_is_found_in_a_whole_release(release, ipynb):
    release["n_step.ipynb"] = ipynb(*cells(1))
    [copy] = pick({f"Übung 1 (neu)/{path}": text for path, text in release.items()}).copies
    assert (copy.files, copy.begun) == (("Übung 1 (neu)/n_step.ipynb",), {"greedy"})
    assert copy.document.release == "3fa9c1d2"


@pytest.mark.parametrize("name", ["td.py", "n_step.py"])
def test_another_assignments_file_names_both(name):
    note = why_not({name: done("greedy") + done("td_update")})
    assert "belongs to 03-td, but this is 04-n-step" in note


def test_each_reason_for_nothing_has_its_own_message(release):
    merge = b'{\n<<<<<<< HEAD\n"cells": []\n=======\n>>>>>>> main\n}'
    assert why_not({"n_step.py": ""}).startswith("n_step.py is empty.")
    assert why_not(release | {"n_step.ipynb": merge}).startswith("n_step.ipynb has Git merge")
    assert why_not(release).startswith("No exercise is begun in n_step.ipynb, n_step.py")
    assert why_not({"report.pdf": ""}).endswith("found only report.pdf.")
    assert why_not({"test_public.py": "x"}).endswith("found only test_public.py.")
    assert why_not({}).endswith("found no files.")


def test_what_was_not_read_is_said_even_when_there_is_work():
    submission = pick({"n_step.py": script(1), "n_step.ipynb": "{", "a.zip was not read: x": ""})
    assert [note.split()[0] for note in submission.unread] == ["a.zip", "n_step.ipynb"]
    assert submission.notes == submission.unread


def test_only_the_students_own_imported_modules_are_helpers(release):
    imports = "import numpy, rlenv.policies, conftest, experiment, json, a, far\n"
    helpers = {
        "a.py": "def f():\n    from pkg.b import c\n    import a",
        "pkg/__init__.py": "",
        "pkg/b.py": "from . import d\nfrom .e import x",
        "pkg/d.py": "syntax error(",
        "pkg/e.py": "x = 1",
    }
    rest = {"numpy.py": "x", "unused.py": "x", "old/json.py": "x", "lib/far.py": "y"}
    files = release | helpers | rest | {"n_step.py": imports + script()}
    submission = pick({f"work/{path}": content for path, content in files.items()})
    assert submission.copies[0].program.modules == helpers | {"far.py": "y"}


def test_too_much_code_is_refused():
    files = {f"{i}.py": f"# greedy{' ' * 900_000}" for i in range(7)}
    assert "5 MB of code in all is the limit" in why_not(files)
    assert order(files | {"n_step.py": script()}) == ["n_step.py"]


NAMES = st.sampled_from(["n_step.py", "n_step.ipynb", "a.py", "b/n_step.py", "b/a.ipynb", "a.pdf"])
PIECES = [script(0), script(1), script(), done("td_update"), "import a\n", "from a import *\n", "("]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=3).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(NAMES, TEXTS | st.binary(max_size=20)))
def test_any_files_give_a_program_or_a_reason_in_any_order(ipynb, files):
    files = {
        path: ipynb(content) if path.endswith("ipynb") and isinstance(content, str) else content
        for path, content in files.items()
    }
    submission = pick(files)
    assert submission.copies or submission.notes
    assert order(dict(reversed(files.items()))) == order(files)
