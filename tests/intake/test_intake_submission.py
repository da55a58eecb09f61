import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake.files import read_files
from autograder.intake.submission import Wanted, choose
from rlcheck.running.execute import Console
from rlcheck.running.loader import load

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
    return choose({p: c.encode() if isinstance(c, str) else c for p, c in files.items()}, WANTED)


def answers(submission):
    namespace, _ = load(submission.program, EXERCISES, Console(1000))
    return [namespace[name]() if name in namespace else None for name in EXERCISES]


def why_not(files):
    submission = pick(files)
    assert (submission.graded_file, submission.program) == (None, None)
    return " ".join(submission.notes)


@pytest.fixture
def release(notebook):
    return {
        "README.md": "",
        "n_step.py": script(0),
        "n_step.ipynb": notebook(*cells(0)),
        "test_public.py": "from n_step import n_step\n",
        "conftest.py": "import rlcheck\n",
        "experiment.py": "from n_step import *\ngreedy = 1\n",
        "rlenv/__init__.py": "",
        "rlenv/policies.py": done("greedy"),
        "tests/n_step.py": "OK_FORMAT = False\n",
    }


@pytest.mark.parametrize(
    ("files", "graded"),
    [
        ({"n_step (2).py": script()}, "n_step (2).py"),
        ({"n_step (2).py": script(), "n_step.py": script(0)}, "n_step (2).py"),
        ({"n_step (2).py": script(), "n_step.py": ""}, "n_step (2).py"),
        ({"n_step copy.py": script(), "n_step.py": script(1)}, "n_step.py"),
        ({"a.py": script(), "N_Step.PY": script(1)}, "N_Step.PY"),
        ({"a/n_step.py": script(), "n_step.py": script(2)}, "n_step.py"),
        ({"a.py": script(), "b.py": script()}, "a.py"),
        ({"mine.py": script(), "plot.py": "from n_step import n_step"}, "mine.py"),
        ({"mine.py": script(), "td.py": done("greedy") + done("td_update")}, "mine.py"),
        ({"mine.py": "import parts\n" + script(), "parts.py": done("greedy")}, "mine.py"),
        ({"n_step.py": "from mine import *\n" + script(0), "mine.py": script()}, "mine.py"),
        ({"n_step.py": "from mine import *", "mine.py": script()}, "n_step.py"),
        ({"n_step.py": "def misnamed(): pass"}, "n_step.py"),
        ({"n_step.py": script(0) + done("td_update") + done("greedy")}, "n_step.py"),
        ({"rlenv/n_step.py": script()}, "rlenv/n_step.py"),
    ],
)
def test_which_script_is_graded(files, graded):
    assert pick(files).graded_file == graded


@pytest.mark.parametrize("names", [("a.py", "b.py"), ("a/n_step.py", "b/n_step.py")])
def test_real_ambiguity_lists_the_candidates(names):
    assert ", ".join(names) in why_not({names[0]: script(), names[1]: script(value=2)})


@pytest.mark.parametrize(
    ("in_script", "in_notebook", "graded"),
    [(3, 0, "py"), (0, 1, "ipynb"), (1, 2, "ipynb"), (2, 2, "py"), (3, 2, "py")],
)
def test_the_whole_release_folder(release, notebook, saved, in_script, in_notebook, graded):
    release |= {"n_step.py": script(in_script), "n_step.ipynb": notebook(*cells(in_notebook))}
    release |= {".ipynb_checkpoints/n_step-checkpoint.ipynb": notebook(*cells(3))}
    files = {f"Übung 1 (neu)/{path}": content for path, content in release.items()}
    submission = choose(read_files(saved(files | {"__MACOSX/._n_step.py": b"\0"})), WANTED)
    assert submission.graded_file == f"Übung 1 (neu)/n_step.{graded}"
    assert (submission.release, submission.program.helpers) == ("3fa9c1d2", {})
    assert any("also work in" in note for note in submission.notes) == bool(in_script * in_notebook)


def test_colabs_copy_beats_a_script_that_was_barely_begun(notebook):
    colab = {"nbformat_minor": 0, "metadata": {"kernelspec": {"name": "conda-env-rl"}}}
    copy = notebook("from google.colab import drive", *cells(3), **colab)
    submission = pick({"n_step.py": script(1), "Copy of n_step.ipynb": copy})
    assert answers(submission) == [1, 1, 1]


def test_a_byte_order_mark_crlf_and_greek():
    submission = pick({"n_step.py": (script() + "# γ\n").replace("\n", "\r\n").encode("utf-8-sig")})
    assert (answers(submission), submission.release) == ([1, 1, 1], "3fa9c1d2")


@pytest.mark.parametrize("name", ["td.py", "n_step.py"])
def test_another_assignments_file_names_both(name):
    note = why_not({name: done("greedy") + done("td_update")})
    assert "belongs to 03-td, but this is 04-n-step" in note


def test_duplicated_deleted_and_moved_cells(notebook):
    mixed = notebook(stub("n_step"), done("greedy"), done("n_step"), done("greedy", 2))
    submission = pick({"n_step.ipynb": mixed})
    assert (answers(submission), submission.release) == ([2, None, 1], None)


def test_a_stub_below_the_answer_is_pointed_out(notebook):
    submission = pick({"n_step.ipynb": notebook(done("greedy"), *cells(0))})
    assert "greedy is defined more than once" in submission.notes[0]


def test_magics_cost_nothing(notebook):
    content = notebook(
        "%matplotlib inline\n!pip install numpy\nSEVEN = 7",
        "%%time\n" + done("greedy"),
        done("n_step_return", "(SEVEN\n% 6)"),
        "def n_step():\n    %time x = 1\n    return x",
    )
    assert answers(pick({"n_step.ipynb": content})) == [1, 1, 1]


def test_a_syntax_error_in_one_cell_spares_the_others(notebook):
    submission = pick({"n_step.ipynb": notebook(*cells(2)[:3], "\ndef n_step()\n    return 1")})
    assert answers(submission) == [1, 1, None]
    _, outline = load(submission.program, EXERCISES, Console(1000))
    assert "n_step.ipynb, cell 4, line 2" in outline.notes[0]


def test_a_script_with_a_syntax_error_is_passed_on(release):
    assert pick(release | {"n_step.py": script(0) + "oops("}).graded_file == "n_step.py"


def test_each_reason_for_nothing_has_its_own_message(release):
    merge = b'{\n<<<<<<< HEAD\n"cells": []\n=======\n>>>>>>> main\n}'
    assert why_not({"n_step.py": ""}).startswith("n_step.py is empty.")
    assert why_not(release | {"n_step.ipynb": merge}).startswith("n_step.ipynb has Git merge")
    assert why_not(release).startswith("No exercise is begun in n_step.ipynb, n_step.py")
    assert pick(release).release == "3fa9c1d2"
    assert why_not({"report.pdf": ""}).endswith("found only report.pdf.")
    assert why_not({"test_public.py": "x"}).endswith("found only test_public.py.")
    assert why_not({}).endswith("found no files.")


def test_what_was_not_read_is_said_even_when_something_is_graded(saved):
    files = {"n_step.py": script(1), "n_step.ipynb": "{", "final.zip": "PK"}
    notes = choose(read_files(saved(files)), WANTED).notes
    assert [note.split()[0] for note in notes] == ["final.zip", "n_step.ipynb"]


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
    assert submission.program.helpers == helpers | {"far.py": "y"}


def test_a_helper_that_cannot_be_decoded_is_named():
    submission = pick({"n_step.py": "import a\n" + script(), "a.py": b"\n\n# \xe9"})
    assert submission.program.helpers == {}
    assert submission.notes[0].startswith("a.py is not UTF-8")


def test_too_much_code_is_refused():
    assert "more than 5 MB of code" in why_not({f"{i}.py": "#" * 900_000 for i in range(6)})


NAMES = st.sampled_from(["n_step.py", "n_step.ipynb", "a.py", "b/n_step.py", "b/a.ipynb", "a.pdf"])
PIECES = [script(0), script(1), script(), done("td_update"), "import a\n", "from a import *\n", "("]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=3).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(NAMES, TEXTS | st.binary(max_size=20)))
def test_any_files_give_a_program_or_a_reason_in_any_order(notebook, files):
    files = {
        path: notebook(content) if path.endswith("ipynb") and isinstance(content, str) else content
        for path, content in files.items()
    }
    submission = pick(files)
    assert submission.graded_file in files if submission.program else submission.notes
    assert pick(dict(reversed(files.items()))) == submission
