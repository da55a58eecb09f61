"""Right work on 04-n-step earns full marks, however it was saved."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tomlkit

from autograder.grade.grader import Grader
from autograder.report.results_json import from_gradescope, to_gradescope
from rlcheck.reading.files import File

FORMS = tomlkit.parse((Path(__file__).parent / "forms.toml").read_text("utf-8")).unwrap()
WRONG = "def rms_error(V, true_values, terminal):\n    return 0.25\n"
STUB = 'def rms_error(V, true_values, terminal):\n    raise NotImplementedError("rms_error")\n'
ROOT = "def root(x):\n    return x ** 0.5\n"
ESSAY = "bias_and_variance_by_n"
FOREVER = "while True:\n    n_step_td(np.zeros(2), Episode([0, 1], [0], [1.0]), 1, 0.5, 1.0)\n"


def letter(choice):
    return f"def which_n_wins():\n    return '{choice}'\n"


@pytest.fixture(scope="module")
def right(n_step_answer):
    return n_step_answer()


@pytest.fixture(scope="module")
def rootless(right):
    """Right, once something defines `root`."""
    assert "(sum(squares) / len(squares)) ** 0.5" in right
    return right.replace(
        "(sum(squares) / len(squares)) ** 0.5", "root(sum(squares) / len(squares))"
    )


@pytest.fixture
def grade(n_step_grader):
    def grade(files):
        result = n_step_grader.grade(
            {p: c.encode() if type(c) is str else c for p, c in files.items()}
        )
        assert result.fault is None
        result.said = " ".join(result.notes)
        return result

    return grade


@pytest.fixture
def full_marks(grade):
    def check(files):
        result = grade(files)
        assert (result.score, result.held) == (20, None), result.notes
        return result

    return check


@pytest.mark.parametrize("name", FORMS)
def test_set_up_code_runs(full_marks, rootless, name):
    full_marks({"n_step.py": rootless + FORMS[name]["code"]} | FORMS[name].get("files", {}))


def test_plain_python_agrees_that_those_are_right(rootless, tmp_path):
    """Each in a fork of one interpreter, run as `python n_step.py` would run it."""
    for name, form in FORMS.items():
        check = "\nassert rms_error(np.full(2, 3.0), np.zeros(2), [False] * 2) == 3"
        for path, text in {
            "n_step.py": rootless + form["code"] + check,
            **form.get("files", {}),
        }.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(text, "utf-8")
    script = """if True:
        import os, runpy, sys, rlenv
        for name in sys.argv[1:]:
            if not os.fork():
                os.chdir(name); sys.path.insert(0, os.getcwd())
                runpy.run_path("n_step.py", run_name="__main__"); print("ran", name, flush=True); os._exit(0)
            os.wait()
    """
    ran = subprocess.run([sys.executable, "-c", script, *FORMS], cwd=tmp_path, capture_output=True)
    assert re.findall(r"ran (\w+)", ran.stdout.decode()) == list(FORMS), ran.stderr.decode()


STOPPED_HALFWAY = {
    "cell_type": "code",
    "source": f"{ROOT}print(typo)\ndef root(x): return x",
    "execution_count": 2,
    "outputs": [{"output_type": "error", "ename": "NameError"}],
}
# Each is a list of cells, with their execution counts. "..." is the solution that lacks `root`.
NOTEBOOKS = {
    "an older answer below": [("...", 5), (ROOT, 4), (letter("A"), 2)],
    "a cell that never ran": [("...", 1), (ROOT, 2), ("sum = 0", None), (letter("A"), None)],
    "a decorator defined below": [("...", 3), (f"@same\n{ROOT}", 2), ("same = lambda f: f", 1)],
    "imports run again at the end": [("import functools", 9), (f"@functools.cache\n{ROOT}", 2), ("...", 3)],
    "an answer that never ran": [("...", 1), (ROOT, None)],
    "outputs cleared": [f"@same\n{ROOT}", "...", "same = lambda f: f"],
    "a trial takes a built-in's name": [("sum = 0", 1), ("...", 2), (ROOT, 3)],
    "a trial takes the function's name": [("...", 1), (ROOT, 2), ("rms_error = 0.3", 3)],
    "a trial takes the library's name": [("...", 1), ("root = lambda x: np.sqrt(x)", 2), ("np = 3", 3)],
    "a trial changes a setting": [("P = [0.5]\nroot = lambda x: x ** P[0]", 1), ("...", 2), ("P[0] = 2", 3)],
    "a wrong variant tried last": [("...", 1), (ROOT, 2), (WRONG, 3)],
    "a wrong helper tried last": [("...", 1), (ROOT, 2), ("def root(x): return x", 3)],
    "two wrong variants": [("...", 1), (ROOT, 2), ("def n_step_return(*a): return 1", 3), ("def n_step_td(V, *a): return V", 4)],
    "a variant, and a trial that never ran": [("...", 1), (ROOT, 2), ("root = abs", None), (WRONG, 3)],
    "a later cell replaces built-ins": [(ROOT, 1), ("...", 2), ("from numpy import *\nrange = 5", 3), ("def len(x): pass", 4)],
    "the stub run last": [("...", 1), (ROOT, 2), (STUB, 3)],
    "a broken copy below": [("...", 1), (ROOT, 2), ("def rms_error(V:\n    return", 3)],
    "an annotation from a deleted cell": [("...", 1), ("def root(x: Gone): return x ** 0.5", 2)],
    "the main guard": [("...", 1), ("if __name__ == '__main__':\n    root = math.sqrt", 2)],
    "%%time and %%capture": [("...", 1), (f"%%capture\n%%time\n!ls\n{ROOT}", 2)],
    "%env": [("%env P=0.5\nimport os\nroot = lambda x: x ** float(os.environ['P'])", 1), ("...", 2)],
    "%%writefile, twice": [
        ("%%writefile mine.py\nP = 0.5", 1),
        ("%%writefile -a mine.py\ndef root(x): return x ** P", 2),
        ("from mine import root", 3),
        ("...", 4),
    ],
    "%%writefile and %run": [("%%writefile 'a b.py'\nP = 0.5\nroot = lambda x: x ** P", 1), ('%run "a b.py"\nP = 9', 2), ("...", 3)],
    "%%writefile and %run, on Colab's disk": [("%%writefile /content/a.py\nroot = lambda x: x ** 0.5", 1), ("%run /content/a.py", 2), ("...", 3)],
    "%%writefile into a folder": [(f"%%writefile src/a.py\n{ROOT}", 1), ("import sys\nsys.path.append('src')\nfrom a import root", 2), ("...", 3)],
    "a magic as a call": [(f"%%writefile a.py\n{ROOT}", 1), ("get_ipython().run_line_magic('run', 'a.py')", 2), ("...", 3)],
    "%run -i": [("%%writefile a.py\nroot = lambda x: x ** P", 1), ("%run -i a\nP = 0.5", 2), ("...", 3)],
    "%%writefile of data": [("%%writefile p.txt\n0.5", 1), ("root = lambda x: x ** float(open('p.txt').read())", 2), ("...", 3)],
    "what only a notebook can show": [
        ("from tqdm.notebook import tqdm\nfrom IPython.display import clear_output", 1),
        ("def root(x):\n    for _ in tqdm([1]): clear_output(wait=True)\n    return x ** 0.5", 2),
        ("from google.colab import drive\ndrive.mount('/content/drive')", 3),
        ("...", 4),
    ],
    "the cell that imported NumPy was deleted": [("...", 2), ("root = lambda x: numpy.sqrt(x)", 3)],
    "a cell that stopped halfway": [("...", 1), STOPPED_HALFWAY],
    "%pylab": [("...", 1), ("%pylab inline\nroot = sqrt", 2)],
    "a starred import, and a reset": [("from numpy import *", 1), ("%reset -f", 2), ("...", 3), (ROOT, 4)],
    "asking where it runs": [("COLAB = 'colab' in str(get_ipython())\nroot = lambda x: COLAB or x ** 0.5", 1), ("...", 2)],
    "a longer main guard": [("...", 1), ("if '__main__' == __name__ and math:\n    root = math.sqrt", 2)],
    "a log in a folder that the shell made": [("!mkdir logs\nLOG = open('logs/a', 'w')", 1), ("root = lambda x: print(x, file=LOG) or x ** 0.5", 2), ("...", 3)],
    "endless experiments": [("...", 1), (ROOT, 2), (FOREVER, 3), ("while True: pass", 4), ("input()", 5)],
}  # fmt: skip


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_earns_what_its_author_saw(full_marks, rootless, ipynb, name):
    def filled(cell):
        match cell:
            case "...":
                return rootless
            case "...", count:
                return rootless, count
        return cell

    content = ipynb(*map(filled, NOTEBOOKS[name]))
    assert "left out, and" not in full_marks({"n_step.ipynb": content}).said


def test_answers_that_are_only_written_to_a_file(full_marks, right, ipynb):
    full_marks({"work.ipynb": ipynb((f"%%writefile n_step.py\n{right}", 1), ("!pytest", 2))})


def test_one_notebook_runs_another(full_marks, rootless, ipynb):
    full_marks(
        {"n_step.ipynb": ipynb("%run ./mine.ipynb", rootless), "mine.ipynb": ipynb("!ls", ROOT)}
    )


def test_a_module_that_was_renamed_on_upload(full_marks, rootless):
    full_marks({"n_step-1.py": f"from mine import root\n{rootless}", "mine-1.py": ROOT})


@pytest.mark.parametrize("path", ["/content/drive/p.txt", "C:\\Users\\me\\p.txt", "../p.txt"])
def test_a_data_file_is_found_wherever_its_author_kept_it(full_marks, rootless, path):
    code = f"P = float(open({path!r}).read())\nroot = lambda x: x ** P"
    full_marks({"code/n_step.py": rootless + code, "p.txt": "0.5"})


def test_a_prompt_at_the_top_is_answered_with_enter(full_marks, rootless):
    full_marks({"n_step.py": rootless + "P = float(input('p? ') or 0.5)\nroot = lambda x: x ** P"})


def test_a_module_with_a_standard_name_does_not_hide_the_standard_one(full_marks, rootless):
    code = "import statistics, fractions\nroot = lambda x: x ** statistics.mean([0, 1])"
    files = {"statistics.py": "print('practice')", "numbers.py": "Rational = None"}
    full_marks({"n_step.py": f"import numbers\n{rootless}{code}"} | files)


def test_a_letter_that_an_experiment_sets(full_marks, right):
    code = """
ANSWERS = {"n": "A"}
def which_n_wins(): return ANSWERS["n"]
def main():
    rms_error([1], [1], [False])
    ANSWERS["n"] = "B"
main()
"""
    full_marks({"n_step.py": right + code})


def test_a_clock_outweighs_the_counts_of_two_kernels(full_marks, right, ipynb):
    def cell(text, count, time):
        times = {"executionInfo": {"timestamp": time}}
        return {"cell_type": "code", "source": text, "execution_count": count, "metadata": times}

    full_marks({"n_step.ipynb": ipynb(cell(right, 1, 2000), cell(letter("A"), 50, 1000))})


def test_an_example_that_imports_the_stub_replaces_no_answer(full_marks, right, ipynb):
    example = "from n_step import rms_error\nfrom n_step import *"
    assert full_marks({"n_step.ipynb": ipynb(right, example), "n_step.py": STUB}).notes[1:] == []


def test_our_set_up_is_neither_run_nor_shown(full_marks, right, ipynb):
    ours = "# rlcheck: set-up\nexec('sum = 0')\n# rlcheck: end of set-up\n"
    for files in {"n_step.py": ours + right}, {"n_step.ipynb": ipynb(ours + right)}:
        assert "exec(" not in full_marks(files).code


@pytest.mark.parametrize(
    "export",
    [
        "!pip install numpy\n%matplotlib inline\nfiles = !ls\n" + ROOT,
        "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
        "# def root(x):\n#     return x ** 0.5\n",
        f"get_ipython().run_cell_magic('time', '', {ROOT!r})\nget_ipython().system('ls')\n",
        f"# In[1]:\n{ROOT}\n# In[2]:\n{WRONG}",
    ],
    ids=["magics", "colab", "nbconvert", "cells"],
)
def test_a_script_that_was_made_from_a_notebook(full_marks, rootless, export):
    assert full_marks({"n_step.py": rootless + export}).notes[2:] == []


def test_jupytext_comments_out_the_magics_that_ran(full_marks, rootless):
    script = "# ---\n# jupyter:\n# ---\n# %%\n# %run mine.py\n# %%\n# # %run broken.py\n" + rootless
    files = {"n_step.py": script, "mine.py": ROOT, "broken.py": "root = None"}
    assert "root = None" not in full_marks(files).code


def test_a_file_under_the_other_kinds_name(full_marks, right, ipynb):
    full_marks({"n_step.py": ipynb(right)})
    full_marks({"n_step.ipynb": right})


def test_in_a_script_the_last_definition_counts_as_it_does_for_python(grade, right):
    result = grade({"n_step.py": right + WRONG})
    assert result.score < 18
    assert f"written more than once. The one at n_step.py:{right.count(chr(10)) + 1}" in result.said


# ---- Syntax errors ----

BREAKAGES = [
    ("squares = [", "squares = [(("),
    ("squares = [", "squares = )"),
    ("squares = [", "squares = '"),
    ("squares = [", 'squares = """'),
    ("    squares = [", "  squares = ["),
    ("    squares = [", "\tsquares = ["),
    ("    squares = [", "squares = ["),
    ("squares = [", "squares = \0["),
    ("squares = [", "squares = “["),
    (
        "    squares = [",
        "<<<<<<< HEAD\n    x = 1\n=======\n    x = 2\n>>>>>>> main\n    squares = [",
    ),
    ("terminal: Mask) -> float:", "terminal: Mask) -> float"),
    ("terminal: Mask) -> float:", "terminal: Mask -> float:"),
    ("def rms_error(", " def rms_error("),
    ("def rms_error(", "@(\ndef rms_error("),
    ('"""The root of', '""The root of'),
]


@pytest.mark.parametrize(("old", "new"), BREAKAGES)
def test_a_syntax_error_costs_only_its_function(grade, right, ipynb, old, new):
    assert right.count(old) == 1
    broken = right.replace(old, new)
    for files in {"n_step.py": broken}, {"n_step.ipynb": ipynb(broken)}:
        result = grade(files)
        assert {m.exercise for m in result.marks if m.score < m.max_score} == {"rms_error"}
        assert result.written[ESSAY].startswith("A 1-step target")
        assert result.said.count("Syntax error in n_step") == 1


@pytest.mark.parametrize(
    "junk", ["print(1", "x = [1,\n2", "Some notes: it's done", '"""', "  x = 1", "else:"]
)
def test_a_syntax_error_between_functions_costs_nothing(full_marks, right, junk):
    full_marks({"n_step.py": right.replace("def rms_error(", f"pass\n{junk}\ndef rms_error(")})


# ---- Written answers ----

PROSE = [
    r"The \underline{variance} of $\nu$ \neq \Nabla \xi \0 \1 \tanh \\ and \alpha.",
    r"Only $\nu$ and $\theta$, in C:\temp\new",
    'It is """biased""" and "noisy"',
    'So it "wins"',
    "It ends in a line break \\\\",
    "First line.\ndef is a word.\nfrom the figure, n = 4 wins (clearly\n% of it ! and?\nimport it",
    "Variance\nrises with \\upsilon\n\nbias - variance",
]


@pytest.mark.parametrize("text", PROSE)
@pytest.mark.parametrize("form", ['    return """{}"""', '    return """\n{}\n"""'])
def test_staff_read_prose_as_it_was_typed(full_marks, right, ipynb, text, form):
    code, _, _ = right.partition(f"def {ESSAY}")
    essay = f'def {ESSAY}():\n    """Explain."""\n{form.format(text)}\n\n'
    above = code.replace("def rms_error(", f"{essay}def rms_error(")
    for files in {"n_step.py": above}, {"n_step.ipynb": ipynb(code, essay)}:
        assert full_marks(files).written[ESSAY] == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r'return f"""Use \frac{a}{b} here"""', r"Use \frac{a}{b} here"),
        ('return """It was never closed', "It was never closed"),
        ('return "Two\n    lines"', "Two\nlines"),
        ("return It has no quotes, sadly", "It has no quotes, sadly"),
        ('raise NotImplementedError("x")\n    return "Below the stub"', "Below the stub"),
        ('print("Printed, not returned")', "Printed, not returned"),
        (r'return "One.\n" + "Two \\alpha."', "One.\nTwo \\alpha."),
        ('return TEXT\nTEXT = """Kept in $\\nu$ \\underline{x}"""', r"Kept in $\nu$ \underline{x}"),
        ('return TEXT\nTEXT = """Kept in $\\nu$"""', r"Kept in $\nu$"),
        ('return ""', ""),
        ("pass", ""),
    ],
)
def test_prose_that_is_not_quite_python(full_marks, right, body, text):
    code, _, _ = right.partition(f"def {ESSAY}")
    essay = f'def {ESSAY}():\n    """Explain."""\n    {body}\n\n'
    result = full_marks({"n_step.py": code.replace("def rms_error(", f"{essay}def rms_error(")})
    assert result.written[ESSAY] == text


# ---- More than one file ----


def saved(text, minute):
    return File.of(text.encode(), 60.0 * minute)


def test_each_exercise_comes_from_the_file_in_which_it_passes(full_marks, right, ipynb):
    script = right + "def n_step_td(V, *rest): return V"
    notebook = ipynb(right.replace("(sum(squares) / len(squares)) ** 0.5", "0"))
    said = full_marks({"n_step.py": script, "n_step.ipynb": notebook}).said
    assert "n_step_td from n_step.ipynb" in said and "rms_error" in said.partition("n_step.py;")[0]


def test_a_right_caller_in_an_older_file_is_found_despite_its_helper(grade, right):
    older = right + "def n_step_return(*arguments): return 1"
    result = grade({"a.py": saved(older, 0), "b.py": saved(letter("B"), 1)})
    assert {m.exercise for m in result.marks if m.score < m.max_score} == {"n_step_return"}


def test_of_two_letters_the_later_counts_even_if_it_is_wrong(grade, right):
    for minute, score in (1, 19), (-1, 20):
        result = grade({"a.py": saved(right, 0), "b.py": saved(right + letter("A"), minute)})
        assert (result.score, result.held) == (score, None)


def test_hidden_tests_never_choose(grade, right):
    fits_the_public = right.replace("** 0.5", "** 0.5 if len(V) < 8 else 0")
    alone = grade({"n_step.py": fits_the_public})
    assert all(mark.status == "passed" for mark in alone.marks if not mark.hidden)
    both = grade({"a.py": saved(right, 0), "b.py": saved(fits_the_public, 1)})
    assert (both.score, both.held) == (alone.score, None) != (20, None)
    assert "nothing shows which" in grade({"a.py": fits_the_public, "b.py": right}).held


def test_two_letters_of_unknown_age_are_held_back(grade, right, ipynb):
    result = grade({"a.py": right, "b.py": right.replace('return "B"', 'return "A"')})
    assert result.held.startswith("a.py and b.py hold different answers to which_n_wins")
    two_kernels = ipynb((letter("A"), 7), (right, 1), ("x = 1", 1))
    assert "n_step.ipynb holds different answers" in grade({"n_step.ipynb": two_kernels}).held


def test_a_damaged_file_holds_the_grade_back_only_if_it_could_matter(
    grade, full_marks, right, ipynb
):
    cut = ipynb(right)[:-20]
    assert "is damaged" in full_marks({"n_step.py": right, "n_step.ipynb": cut}).said
    assert "is damaged" in grade({"n_step.py": right + WRONG, "n_step.ipynb": cut}).held
    assert "is damaged" in grade({"n_step.ipynb": cut}).held
    assert grade({"n_step.py": ""}).held is None


@pytest.mark.parametrize("path", ["work.rar", "work.tar.gz", "work.7z", "n_step.txt", "n_step"])
def test_a_file_that_only_a_person_can_open_is_held_back(grade, full_marks, right, path):
    assert f"{path} was not read" in grade({path: ""}).held
    full_marks({path: "", "n_step.py": right})


def test_work_that_cannot_be_loaded_within_the_limits_is_held_back(grade, rootless, monkeypatch):
    monkeypatch.setattr("rlcheck.running.retry.MOST_LEFT_OUT", 0)
    result = grade({"n_step.py": rootless + "import os\nroot = os._exit(0)"})
    assert result.score == 0 and "could not be loaded within the limits" in result.held


def test_slow_set_up_gets_more_time_and_then_a_person(n_step_course, rootless):
    n_step_course.append("assignments/04-n-step/assignment.toml", "[limits]\nload_seconds = 0.1")
    slow = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end or not (root := math.sqrt): pass"
    with Grader(n_step_course.open(), "04-n-step") as grader:
        patient, endless = (
            grader.grade({"n_step.py": (rootless + slow.format(s)).encode()}) for s in (0.25, 99)
        )
    assert (patient.score, patient.held) == (20, None)
    assert "took too long, and rms_error may need it" in endless.held


def test_the_reason_for_holding_is_stored(grade):
    result = grade({"n_step.ipynb": "{"})
    assert from_gradescope(json.loads(json.dumps(to_gradescope(result)))).held == result.held
