"""Classes, an assignment's own modules and data, puzzles, numbers and a term's settings."""

import shutil
from pathlib import Path

import pytest

from autograder.audit.auditor import audit
from autograder.build.release import build_release
from autograder.course.course import open_course
from autograder.course.edition import read_edition
from autograder.errors import InputError
from autograder.grade.grader import Grader
from rlcheck.errors import StaffFault
from rlcheck.judging.pasting import as_python

NAME = "20-agent"


def make_course(root, seed="the-seed-of-the-test-course"):
    shutil.copytree(Path(__file__).parents[1] / "data/course", root)
    (root / "course.toml").touch()
    (root / ".rlcourse").mkdir()
    (root / ".rlcourse/seed").write_text(seed)
    return open_course(root)


def append(path, text):
    path.write_text(f"{path.read_text()}\n\n{text}\n")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("agents") / "course")


@pytest.fixture(scope="module")
def grader(course):
    with Grader(course, NAME) as grader:
        yield grader


def losses(grader, bodies, others=None):
    bodies = {name: f"    {body}\n" for name, body in bodies.items()}
    text = grader.edition.solution.with_bodies(bodies).text()
    result = grader.grade({"agent.py": text.encode()} | (others or {}))
    assert (result.fault, result.max_score) == (None, 13)
    lost = dict.fromkeys(grader.edition.manifest.names, 0)
    for mark in result.marks:
        lost[mark.exercise] += mark.max_score - mark.score
    return {name: round(points, 2) for name, points in lost.items() if round(points, 2)}


@pytest.mark.parametrize(
    ("method", "points"),
    [("Memory.__init__", 1), ("Memory.add", 2), ("Agent.learn", 3), ("Agent.play", 4)],
)
@pytest.mark.parametrize("body", ["pass", "raise NotImplementedError", "1 / 0"])
def test_points_go_to_the_method_at_fault(grader, method, points, body):
    assert losses(grader, {method: body}) == {method: points}


@pytest.mark.parametrize(
    ("body", "right"),
    [("return [2, term.product // 2]", True), ("return 1, term.product", False), ("pass", False)],
)
def test_a_puzzle_takes_any_answer_with_its_property(grader, body, right):
    assert losses(grader, {"two_factors": body}) == ({} if right else {"two_factors": 2})


@pytest.mark.parametrize(
    ("answer", "right"),
    [("round(x)", True), ("f' {x:.1f} '", True), ("x + 0.6", False), ("float('nan')", False)],
)
def test_a_number_is_right_within_its_tolerance(grader, answer, right):
    body = f"x = term.product**0.5; return {answer}"
    assert losses(grader, {"measured": body}) == ({} if right else {"measured": 1})


def test_the_public_mark_says_which_number_was_given(grader):
    text = grader.edition.solution.with_bodies({"measured": "    return 1 / 8\n"}).text()
    marks = grader.grade({"work.py": text.encode()}).marks
    assert [mark.choice for mark in marks if mark.exercise == "measured"] == ["0.125", None]


def test_a_students_copy_of_a_module_does_not_replace_the_assignments(grader):
    assert losses(grader, {}, {"term.py": b"product = 4", "track.py": b"1 / 0"}) == {}


def test_a_script_prints_as_python_that_runs(grader, capsys):
    for test in grader.plan.tests:
        for check in test.checks if test.exercise.method else ():
            exec(as_python(check.call), grader.edition.solution.load())
            last = check.call.arguments["method_calls"].read[-1]
            printed = capsys.readouterr().out.split()[-1]
            assert float(printed) == pytest.approx(check.expected.value[-1][last])


def test_the_release_holds_what_students_need_and_no_answer(course, grader):
    files = build_release(course, NAME).files
    product = grader.edition.solution.load()["term"].product
    assert {"student/track.py", "student/term.py", "student/data/rewards.txt"} < set(files)
    assert "student/secret_cases.py" not in files
    for name in ("README.md", "agent.py", "agent.ipynb"):
        assert str(product).encode() in files[f"student/{name}"]
    stub = files["student/agent.py"].decode()
    assert (stub.count("NotImplementedError"), stub.count("self.w * x")) == (6, 1)
    shipped = b"".join(files[name] for name in files if name.endswith(".json"))
    assert str(product // 4).encode() not in shipped


def test_last_terms_answers_are_wrong_this_term(grader, tmp_path):
    old = read_edition(make_course(tmp_path / "old", "last-term").assignment(NAME)).solution.load()
    bodies = {name: f"return {old[name]()!r}" for name in ("two_factors", "measured")}
    assert losses(grader, bodies) == {"two_factors": 2, "measured": 1}


def test_the_audit_passes(course):
    assert audit(course, NAME, seeds=2).faults == []


@pytest.mark.parametrize(
    ("file", "text", "reason"),
    [
        (
            "test_public.py",
            "def test_two_factors__again(student, reference):\n"
            "    student.check_property([Case()], factors)\n"
            "    assert open(__file__.replace('public', 'hidden'))",
            "pytest does not pass the solution",
        ),
        (
            "experiment.py",
            "from rlenv.experiments import main\n"
            "def curve(lab):\n    return lab.data['absent']\n"
            "if __name__ == '__main__':\n    raise SystemExit(main('agent', [curve]))",
            "figures are not drawn",
        ),
    ],
)
def test_a_release_that_students_could_not_run_is_refused(tmp_path, file, text, reason):
    course = make_course(tmp_path / "course")
    (course.root / "assignments" / NAME / file).touch()
    append(course.root / "assignments" / NAME / file, text)
    with pytest.raises(StaffFault, match=reason):
        build_release(course, NAME)


def test_a_public_test_may_not_pass_the_students_answer_to_the_reference(n_step_course):
    n_step_course.append(
        "assignments/04-n-step/test_public.py",
        """
        def test_n_step_td__gets_closer(student, reference):
            V, episode = np.zeros(7), mini_chain_episodes()[0]
            after = np.array(student.n_step_td(V, episode, 1, 0.5, 1.0))
            assert reference.rms_error(after, V, np.zeros(7, bool)) > 0
        """,
    )
    with pytest.raises(StaffFault, match="own answer to `reference`"):
        build_release(n_step_course.open(), "04-n-step")


@pytest.mark.parametrize(
    ("line", "advice"),
    [("Agent = { points = 1 }", "is a class"), ("Agent.act = { points = 1 }", "in quotes")],
)
def test_an_author_is_told_how_to_list_a_class(tmp_path, line, advice):
    course = make_course(tmp_path / "course")
    append(course.root / "assignments" / NAME / "assignment.toml", line)
    with pytest.raises(InputError, match=advice):
        read_edition(course.assignment(NAME))


def test_a_measurement_made_with_a_wrong_method_is_not_charged_again(grader):
    measuring = "memory = Memory(0); memory.add(term.product); return abs(memory.total) ** 0.5"
    bodies = {"Memory.add": "self.total += 2 * reward", "measured": measuring}
    assert losses(grader, bodies) == {"Memory.add": 2}


def test_a_lent_method_does_not_depend_on_the_form_of_the_students_right_ones(grader):
    add = "assert __import__('sys')._getframe(1).f_globals['__name__'] != 'model'"
    add += "; self.total += reward"
    assert losses(grader, {"Memory.add": add, "Agent.learn": "pass"}) == {"Agent.learn": 3}


def test_a_grade_is_held_if_methods_share_attributes_of_the_students_own(grader):
    bodies = {
        "Agent.learn": "    self.last = 2 * reward\n",
        "Agent.play": "    return [(self.learn(*step), self.last)[1] for step in env.steps()]\n",
    }
    text = grader.edition.solution.with_bodies(bodies).text()
    assert "Agent.play could not be judged" in grader.grade({"agent.py": text.encode()}).held


def test_a_syntax_error_costs_only_its_method(grader):
    assert losses(grader, {"Memory.add": "self.total += (reward"}) == {"Memory.add": 2}


def test_a_class_as_released_is_no_work_and_replaces_none(grader):
    stub, right = grader.edition.solution.stub().text(), grader.edition.solution.text()
    result = grader.grade({"agent.py": stub.encode(), "mine.py": f"{right}\n{stub}".encode()})
    assert (result.score, result.graded_file, result.notes) == (13, "mine.py", [])
