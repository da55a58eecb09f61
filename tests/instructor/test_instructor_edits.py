"""One edit each, and the handout, the stub, the notebook and the grader follow."""

import json
import re
import zipfile
from io import BytesIO

import numpy as np
import pytest

from autograder.build.release import build_release
from autograder.course.edition import read_edition
from autograder.errors import InputError
from autograder.grade.grader import Grader
from autograder.grade.preparation import prepare

NAME = "04-n-step"
SETTINGS = f"assignments/{NAME}/assignment.toml"
ANSWERS = f"solutions/{NAME}/answers.py"


def edition_of(course):
    return read_edition(course.open().assignment(NAME))


def drop(path, exercise):
    text, found = re.subn(rf"(?m)^{exercise} = .*\n", "", path.read_text(encoding="utf-8"))
    assert found == 1
    path.write_text(text, encoding="utf-8")


def test_points_wording_a_dropped_exercise_and_a_library(n_step_course):
    course = n_step_course
    course.edit(SETTINGS, "points = 8", "points = 11")
    course.edit(SETTINGS, "[exercises]\n", 'libraries = ["tomlkit"]\n[exercises]\n')
    course.edit(f"assignments/{NAME}/README.md", "Allow two to three hours", "Allow a weekend")
    course.append(ANSWERS, 'def n_step_td():\n    """In other words."""\n')
    drop(course.root / SETTINGS, "rms_error")
    files = build_release(course.open(), NAME).files

    cells = json.loads(files["student/n_step.ipynb"])["cells"]
    notebook = "\n".join("".join(cell["source"]) for cell in cells)
    for text in files["student/README.md"].decode(), notebook:
        assert "n-step TD (11 points)" in text
        assert "Allow a weekend" in text
        assert "NumPy, tomlkit" in text
        assert "How wrong a table is" not in text
    for text in files["student/n_step.py"].decode(), notebook:
        assert '-> Table:\n    """In other words."""\n    raise NotImplementedError' in text
        assert "sum(squares)" in text  # a figure needs rms_error
    assert b"tomlkit" in files["student/requirements.txt"]
    assert b"tomlkit==" in zipfile.ZipFile(BytesIO(files["gradescope.zip"])).read(
        "requirements.txt"
    )

    with Grader(course.open(), NAME) as grader:
        uses_library = {
            "n_step_td": "    import tomlkit\n"
            + grader.edition.solution.definitions["n_step_td"].body
        }
        work = grader.edition.solution.with_bodies(uses_library).text()
        result = grader.grade({"n_step.py": work.encode()})
        assert (result.score, result.max_score) == (20, 20)
        assert grader.grade({"n_step.py": files["student/n_step.py"]}).score == 0


def test_a_dropped_exercise_is_given_only_if_it_is_needed(n_step_course):
    (n_step_course.root / f"assignments/{NAME}/experiment.py").unlink()
    for exercise in ("n_step_return", "rms_error"):
        drop(n_step_course.root / SETTINGS, exercise)
    n_step_course.append(
        f"assignments/{NAME}/test_hidden.py",
        """
        def test_n_step_td__asks_for_a_dropped_exercise(student, reference, draw):
            assert reference.rms_error(np.array([3.0]), np.array([1.0]), np.array([False])) == 2
            student.check(revisits(draw, [(3, 1)]))
        """,
    )
    edition = edition_of(n_step_course)
    prepare(edition, "seed")
    stub = edition.solution.stub().definitions
    assert "bootstrap" in stub["n_step_return"].body
    assert "rms_error" not in stub


def test_a_given_function_does_not_bring_along_an_exercises_helper(n_step_course):
    n_step_course.append(
        ANSWERS,
        """
        def the_work(V, episode, t, n, gamma):
            return 0
        def n_step_return(V, episode, t, n, gamma):
            return the_work(V, episode, t, n, gamma)
        """,
    )
    drop(n_step_course.root / SETTINGS, "n_step_td")
    stub = edition_of(n_step_course).solution.stub().text()
    assert "V[state] +=" in stub
    assert "the_work" not in stub


def test_dropping_never_gives_away_another_exercise(course, rlcourse):
    rlcourse("new", "05-td-lambda")
    drop(course / "assignments/05-td-lambda/assignment.toml", "td_lambda")
    refusal = rlcourse("release", "05-td-lambda", status=3)
    assert "the answer to replacing_td_lambda" in refusal
    assert "Keep it with points = 0" in refusal
    assert not (course / "releases").exists()


def test_a_replaced_function_may_use_what_the_reference_imports(n_step_course):
    n_step_course.append(
        ANSWERS,
        '''
        def rms_error(V: Table, true_values: Table, terminal: Mask) -> float:
            """The largest error."""
            return max(abs(V - true_values)[~terminal])
        ''',
    )
    rms_error = edition_of(n_step_course).solution.load()["rms_error"]
    assert rms_error(np.array([1, 5, 9]), np.zeros(3), np.array([False, False, True])) == 5


@pytest.mark.parametrize("signature", ["rms_error(V)", "which_n_wins()"])
def test_a_docstring_alone_must_reword_something(n_step_course, signature):
    n_step_course.append(ANSWERS, f'def {signature}:\n    """Words."""\n')
    with pytest.raises(InputError, match=r"answers\.py, line \d+: .* no code"):
        edition_of(n_step_course)


@pytest.mark.parametrize("library", ["no-such-library", "tomlkit>=0.12"])
def test_a_library_must_be_installed(n_step_course, tmp_path, library):
    n_step_course.edit(SETTINGS, "[exercises]\n", f'libraries = ["{library}"]\n[exercises]\n')
    refusal = n_step_course.run("release", "--out", tmp_path).output
    assert f'assignment.toml: libraries: "{library}" is not installed' in refusal


def test_syncing_makes_no_new_release(n_step_course):
    before = edition_of(n_step_course).manifest.version
    n_step_course.edit(SETTINGS, "points = 8", "points = 11")
    edited = edition_of(n_step_course).manifest.version
    assert "README.md" in n_step_course.run("sync").output
    assert before != edited == edition_of(n_step_course).manifest.version
