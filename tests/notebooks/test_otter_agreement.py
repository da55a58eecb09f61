"""Real Otter gives our scores. OTTER_ASSIGNMENTS names the assignments to try, or is "all"."""

import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from otter.check.logs import Log

from autograder.build.handout import student_handout
from autograder.build.notebook import notebook
from autograder.build.release import build_release
from autograder.course.course import open_course
from autograder.grade.grader import Grader
from autograder.writing import write_files
from rlcheck.judging.credit import mark_of
from rlcheck.judging.marks import total
from rlcheck.judging.verdicts import Examiner
from rlcheck.running.kernel import KernelRunner
from rlcheck.student.otter_tests import STAFF_FOLDER, _whole_plan

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # mistakes divide by zero
NAMES = os.environ.get("OTTER_ASSIGNMENTS", "04-n-step").split()


@pytest.fixture(scope="module", params=open_course().names if NAMES == ["all"] else NAMES)
def built(request, tmp_path_factory):
    """A grader, and the folder of its release."""
    out = tmp_path_factory.mktemp("otter")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RLCOURSE_SEED", "the-seed-of-the-otter-tests")
        course = open_course()
        write_files(out, build_release(course, request.param, otter=True).files)
        grader = Grader(course, request.param)
    with grader:
        yield grader, out


def with_mistakes(edition, mistakes):
    """In exercises that no other builds on: Otter has no model to stand in for a helper."""
    helpers = {name for each in edition.manifest.exercises for name in each.uses}
    return edition.with_mistakes(
        {m.known.name for m in mistakes if m.known.exercise not in helpers}
    )


def scores(marks, hidden):
    return {
        mark.exercise: total(
            m.score for m in marks if m.exercise == mark.exercise and (hidden or not m.hidden)
        )
        for mark in marks
    }


@pytest.mark.parametrize("answers", ["right", "partly right", "stub"])
def test_otter_check_and_otter_run_give_our_scores(built, open_folder, tmp_path, answers):
    grader, release = built
    edition = grader.edition
    folder = open_folder(release, tmp_path, edition.assignment.module)
    file = folder.script if answers == "right" else folder.notebook
    if answers == "right":
        folder.solve(file)
    elif answers == "partly right":
        solution = with_mistakes(edition, edition.mistakes)
        file.write_bytes(notebook(edition, solution, student_handout(edition)))
    ours = grader.grade({file.name: file.read_bytes()})
    assert {0: "stub", ours.max_score: "right"}.get(ours.score, "partly right") == answers

    commands = [("check", file.name), ("run", file.name, "-a", release / "otter.zip")]
    with ThreadPoolExecutor() as pool:
        check, run = pool.map(lambda command: folder.run("otter", *command), commands)
    assert (check.returncode, run.returncode) == (0, 0), check.stdout + run.stdout
    assert ("All tests passed!" in check.stdout) == (answers == "right")

    checked = Log.from_file(tmp_path / ".OTTER_LOG").entries[-1].results
    public = scores(ours.marks, hidden=False)
    assert {name: checked.get_score(name) for name in public} == pytest.approx(public)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"][1:]
    written = {each.name: 0 for each in edition.manifest.exercises if each.kind == "written"}
    assert {each["name"]: each["score"] for each in tests} == scores(ours.marks, True) | written
    assert total(each["max_score"] for each in tests) == ours.max_score


def test_stored_outputs_mark_known_mistakes_as_the_grader_does(built, tmp_path):
    """Each mistake alone, and then several at once. Without a kernel, which is slow."""
    grader, release = built
    zipfile.ZipFile(release / "otter.zip").extractall(tmp_path)
    plan, edition = _whole_plan(tmp_path / STAFF_FOLDER), grader.edition
    mistakes = edition.mistakes
    for made in [*([each] for each in mistakes), *(mistakes[start::5] for start in range(5))]:
        solution = with_mistakes(edition, made)
        examiner = Examiner(plan, KernelRunner(solution.load(), plan.manifest))
        tested = [each for each in plan.manifest.exercises if each.kind != "written"]
        stored = [mark_of(examiner.verdict(e, hidden)) for e in tested for hidden in (False, True)]
        live = grader.grade({f"{plan.manifest.module}.py": solution.text().encode()}).marks
        assert scores(stored, True) == scores(live, True), [each.known.name for each in made]


def test_the_zip_holds_no_solved_code_and_the_students_no_hidden_case(built):
    grader, release = built
    archive = zipfile.ZipFile(release / "otter.zip")
    assert {"setup.sh", "run_autograder", "environment.yml"} < set(archive.namelist())
    everything = b"".join(archive.read(name) + name.encode() for name in archive.namelist())
    edition = grader.edition
    bodies = [edition.solution.definitions[name].body for name in edition.manifest.names]
    bodies += [mistake.body for mistake in edition.mistakes]
    secrets = ["rlenv/reference/", *(body.strip() for body in bodies if len(body) > 40)]
    assert [secret for secret in secrets if secret.encode() in everything] == []

    files = {path.name: path.read_bytes() for path in (release / "student/tests").iterdir()}
    assert set(files) == {f"{name}.py" for name in edition.manifest.names}
    assert all(text.isascii() and b"hidden=True" not in text for text in files.values())
